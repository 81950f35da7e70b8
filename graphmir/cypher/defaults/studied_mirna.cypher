// the miRNA with the most known diseases
MATCH (mirna:MiRNA)
RETURN mirna.name
ORDER BY COUNT { (mirna)-[:ASSOCIATED_WITH]->() } DESC, COUNT { (mirna)-[:TARGETS]->() } DESC, mirna.name LIMIT 1
