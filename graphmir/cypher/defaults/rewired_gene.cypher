// the gene with the most rewired pairs
MATCH (gene:Gene)
RETURN gene.name
ORDER BY gene:LncRNA, COUNT { (gene)<-[:REWIRED]-() } DESC, COUNT { (gene)<-[:TARGETS]-() } DESC, gene.name LIMIT 1
