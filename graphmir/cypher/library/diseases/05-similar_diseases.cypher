// Which diseases are most like this one?
// With the number of miRNAs known for both. Needs `graphmir predict`, which stores each disease's ten nearest.
// $disease: disease = <studied_disease>
// $top: integer = 10
MATCH (disease:Disease {name: $disease})-[similar:SIMILAR_TO]-(other:Disease)
WITH disease, other, max(similar.score) AS score
ORDER BY score DESC, other.name LIMIT $top
RETURN other.name AS disease, score, COUNT {
  MATCH (other)<-[:ASSOCIATED_WITH]-(mirna:MiRNA) WHERE EXISTS { (mirna)-[:ASSOCIATED_WITH]->(disease) }
  RETURN DISTINCT mirna
} AS shared_mirnas
ORDER BY score DESC, disease
