// Which rewired pairs are specific to one cancer?
// Rewired here, and on no arm in any other cohort. A pair counts only if another cohort with networks
// measured both partners: those are in `compared_with`. `graphmir compare` gives the scores in each.
// $cohort: cohort = <analysed_cohort>
// $top: integer = 25
MATCH (other:Cohort) WHERE other.name <> $cohort AND EXISTS { (:Run {name: 'networks:' + other.name}) }
WITH other ORDER BY other.name
WITH collect(other) AS others WHERE others <> []
MATCH (mirna:MiRNA)-[rewired:REWIRED]->(gene:Gene)
WITH others, mirna, gene, collect(rewired) AS edges
WHERE all(edge IN edges WHERE edge.cohort = $cohort)
WITH mirna, gene, edges, [
  other IN others WHERE EXISTS { (gene)-[:EXPRESSED_IN]->(other) } AND EXISTS { (mirna)-[:EXPRESSED_IN]->(other) }
  | other.name
] AS compared_with
WHERE compared_with <> []
UNWIND edges AS rewired
RETURN coalesce(rewired.mature, mirna.name) AS mirna, gene.name AS gene, rewired.score AS score, compared_with
ORDER BY score DESC, mirna, gene LIMIT $top
