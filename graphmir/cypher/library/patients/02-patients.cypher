// Which tumours of a cohort are most perturbed?
// `significant` is a sample's full count of significant pairs; `stored` is how many are in the graph.
// $cohort: cohort = <analysed_cohort>
// $top: integer = 20
MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(sample:Sample {tissue: 'tumour'})
RETURN sample.name AS sample, sample.patient AS patient, sample.significant AS significant,
  COUNT { (sample)-[:PERTURBS]->() } AS stored
ORDER BY coalesce(significant, 0) DESC, sample LIMIT $top
