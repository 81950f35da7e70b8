// Which miRNAs are predicted for a disease?
// The stored predictions, best first. A known pair is never among them. Needs `graphmir predict`.
// $disease: disease = <studied_disease>
// $top: integer = 20
MATCH (disease:Disease {name: $disease})<-[predicted:PREDICTED]-(mirna:MiRNA)
RETURN disease.name AS disease, mirna.name AS mirna, predicted.score AS score, predicted.rank AS rank,
  predicted.method AS method
ORDER BY rank, mirna LIMIT $top
