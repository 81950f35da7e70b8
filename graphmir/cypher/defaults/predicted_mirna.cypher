// the disease's best prediction
MATCH (:Disease {name: $disease})<-[link:PREDICTED|ASSOCIATED_WITH]-(mirna:MiRNA)
RETURN mirna.name
ORDER BY link.rank, mirna.name LIMIT 1
