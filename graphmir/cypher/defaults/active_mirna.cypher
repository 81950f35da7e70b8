// the cohort's most active miRNA
MATCH (:Cohort {name: $cohort})<-[active:ACTIVE_IN]-(mirna:MiRNA)
RETURN mirna.name
ORDER BY active.activity DESC, mirna.name LIMIT 1
