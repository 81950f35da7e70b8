// another miRNA with many known diseases
MATCH (other:MiRNA) WHERE other.name <> $mirna
RETURN other.name
ORDER BY COUNT { (other)-[:ASSOCIATED_WITH]->() } DESC, COUNT { (other)-[:TARGETS]->() } DESC, other.name LIMIT 1
