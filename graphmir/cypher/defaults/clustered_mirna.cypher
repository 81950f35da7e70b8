// the best-known miRNA that lies in a cluster
MATCH (mirna:MiRNA)
RETURN mirna.name
ORDER BY EXISTS { (mirna)-[:HAS_LOCUS]->()-[:IN_CLUSTER]->() } DESC,
  COUNT { (mirna)-[:ASSOCIATED_WITH]->() } DESC, mirna.name LIMIT 1
