// How do a disease's predictions connect to what is known?
// Draws the best predictions, each with the two most similar miRNAs that are already known for the disease.
// $disease: disease = <studied_disease>
// $top: integer = 8
MATCH prediction = (disease:Disease {name: $disease})<-[predicted:PREDICTED]-(mirna:MiRNA)
WITH disease, mirna, prediction, predicted.rank AS rank
ORDER BY rank, mirna.name LIMIT $top
WITH mirna.name AS name, rank, prediction, COLLECT {
  MATCH path = (mirna)-[similar:SIMILAR_TO]-(known:MiRNA)-[:ASSOCIATED_WITH]->(disease)
  WITH known, max(similar.score) AS score, head(collect(path)) AS path
  RETURN path ORDER BY score DESC, known.name LIMIT 2
} AS support
RETURN name AS mirna, rank, prediction, support
ORDER BY rank, mirna
