// Which are a cohort's dark-matter miRNAs, and their rewired targets?
// Active, but not differentially expressed. Each row lists the ten targets with the best cancer scores.
// $cohort: cohort = <analysed_cohort>
// $top: integer = 20
MATCH (:Cohort {name: $cohort})<-[active:ACTIVE_IN {dark: true}]-(mirna:MiRNA)
WITH mirna, active, coalesce(active.mature, mirna.name) AS measured
ORDER BY active.activity DESC, measured, active.network LIMIT $top
WITH active, measured, COLLECT {
  MATCH (mirna)-[rewired:REWIRED {cohort: $cohort}]->(gene:Gene)
  WHERE coalesce(rewired.mature, mirna.name) = measured AND rewired.network = active.network
  RETURN gene.name ORDER BY rewired.score DESC, gene.name
} AS genes
RETURN measured AS mirna, active.network AS network, active.activity AS activity, active.log2fc AS log2fc,
  active.activity_fdr AS activity_fdr, size(genes) AS rewired_targets, genes[..10] AS best_targets
ORDER BY activity DESC, mirna, network
