"""graphmir: a miRNA knowledge platform on Neo4j."""
