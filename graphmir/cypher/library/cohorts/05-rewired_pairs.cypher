// Which pairs are rewired in the most tumours of a cohort?
// `score` is the cancer score: the share of tumours in which the pair is significant. `driver` says which
// partner is differentially expressed.
// $cohort: cohort = <analysed_cohort>
// $top: integer = 25
MATCH (mirna:MiRNA)-[rewired:REWIRED {cohort: $cohort}]->(gene:Gene)
RETURN coalesce(rewired.mature, mirna.name) AS mirna, gene.name AS gene, rewired.score AS score,
  rewired.r_normal AS r_normal, rewired.r_tumour AS r_tumour, rewired.driver AS driver
ORDER BY score DESC, mirna, gene LIMIT $top
