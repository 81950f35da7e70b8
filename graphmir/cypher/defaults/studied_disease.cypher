// the disease with the most known miRNAs
MATCH (disease:Disease)
RETURN disease.name
ORDER BY COUNT { (disease)<-[:ASSOCIATED_WITH]-() } DESC, disease.name LIMIT 1
