"""The Cypher that graphmir ships."""
