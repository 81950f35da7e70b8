// the cohort's most perturbed tumour
MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(sample:Sample {tissue: 'tumour'})
RETURN sample.name
ORDER BY coalesce(sample.significant, 0) DESC, sample.name LIMIT 1
