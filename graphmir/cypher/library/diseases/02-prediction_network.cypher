// How do a disease's predictions connect to what is known?
// Draws the best predictions, each with the two most similar miRNAs that are already known for the disease.
// $disease: disease = <studied_disease>
// $top: integer = 8
MATCH (disease:Disease {name: $disease})
WITH disease, COLLECT { MATCH (disease)<-[:ASSOCIATED_WITH]-(known) RETURN known } AS all_known
MATCH prediction = (mirna:MiRNA)-[predicted:PREDICTED]->(disease)
WITH disease, all_known, mirna, prediction, predicted.rank AS rank
ORDER BY rank, mirna.name LIMIT $top
WITH mirna.name AS name, rank, prediction, COLLECT {
  MATCH (mirna)-[similar:SIMILAR_TO]-(known)
  WITH known, head(collect(similar)) AS similar
  WHERE known IN all_known
  WITH known, similar ORDER BY similar.score DESC, known.name LIMIT 2
  MATCH path = (mirna)-[similar]-(known)-[:ASSOCIATED_WITH]->(disease)
  RETURN path ORDER BY similar.score DESC, known.name
} AS support
RETURN name AS mirna, rank, prediction, support
ORDER BY rank, mirna
