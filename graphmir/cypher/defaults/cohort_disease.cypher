// the cohort's `networks --disease`, else the best-known disease
OPTIONAL MATCH (run:Run {name: 'networks:' + $cohort})
MATCH (disease:Disease)
RETURN disease.name
ORDER BY coalesce(run.parameters, '') CONTAINS '"disease": "' + disease.name + '"' DESC,
  COUNT { (disease)<-[:ASSOCIATED_WITH]-() } DESC, disease.name LIMIT 1
