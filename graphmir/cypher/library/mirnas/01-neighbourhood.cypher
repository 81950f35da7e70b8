// What does a miRNA's neighbourhood look like?
// Draws its family, its cohorts, and up to `top` each of its known diseases, predicted diseases and rewired targets.
// $mirna: mirna = <studied_mirna>
// $top: integer = 6
MATCH (mirna:MiRNA {name: $mirna})
CALL (mirna) {
  MATCH path = (mirna)-[:IN_FAMILY|ACTIVE_IN]->(other)
  RETURN path ORDER BY other.name
  UNION
  MATCH path = (mirna)-[known:ASSOCIATED_WITH]->(disease)
  RETURN path ORDER BY size(coalesce(known.pmids, [])) DESC, disease.name LIMIT $top
  UNION
  MATCH path = (mirna)-[predicted:PREDICTED]->(disease)
  RETURN path ORDER BY predicted.score DESC, disease.name LIMIT $top
  UNION
  MATCH path = (mirna)-[rewired:REWIRED]->(gene)
  RETURN path ORDER BY rewired.score DESC, gene.name LIMIT $top
}
RETURN path
