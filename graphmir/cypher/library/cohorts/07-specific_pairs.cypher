// Which rewired pairs are specific to one cancer?
// Rewired here, and on no arm in any other cohort. A pair counts only if another cohort with networks
// measured both partners: those are in `compared_with`. `graphmir compare` gives the scores in each.
// $cohort: cohort = <analysed_cohort>
// $top: integer = 25
MATCH (other:Cohort) WHERE other.name <> $cohort AND EXISTS { (:Run {name: 'networks:' + other.name}) }
WITH other ORDER BY other.name
WITH collect(other) AS others WHERE others <> []
MATCH (mirna)-[rewired:REWIRED {cohort: $cohort}]->(gene)
WITH others, mirna, gene, rewired.score AS score, coalesce(rewired.mature, mirna.name) AS measured
ORDER BY score DESC, measured, gene.name
CALL (others, mirna, gene) {
  UNWIND others AS other
  WITH other WHERE EXISTS { (gene)-[:EXPRESSED_IN]->(other) } AND EXISTS { (mirna)-[:EXPRESSED_IN]->(other) }
  WITH collect(other.name) AS compared_with
  WHERE compared_with <> []
    AND NOT EXISTS { (gene)<-[elsewhere:REWIRED]-(mirna) WHERE elsewhere.cohort <> $cohort }
  RETURN compared_with
}
RETURN measured AS mirna, gene.name AS gene, score, compared_with
LIMIT $top
