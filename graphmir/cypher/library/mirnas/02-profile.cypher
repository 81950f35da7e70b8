// What is known about a miRNA?
// One row: its family, loci and arms, its numbers of diseases and targets, and where it is active or dark.
// $mirna: mirna = <studied_mirna>
MATCH (mirna:MiRNA {name: $mirna})
RETURN mirna.name AS mirna,
  head(COLLECT { MATCH (mirna)-[:IN_FAMILY]->(family) RETURN family.name }) AS family,
  COLLECT { MATCH (mirna)-[:HAS_LOCUS]->(locus) RETURN locus.name AS name ORDER BY name } AS loci,
  COLLECT { MATCH (mirna)-[:HAS_MATURE]->(arm) RETURN arm.name AS name ORDER BY name } AS arms,
  COUNT { MATCH (mirna)-[:ASSOCIATED_WITH]->(disease) RETURN DISTINCT disease } AS known_diseases,
  COUNT { MATCH (mirna)-[:TARGETS]->(gene) RETURN DISTINCT gene } AS targets,
  COLLECT { MATCH (mirna)-[:ACTIVE_IN]->(cohort) RETURN DISTINCT cohort.name AS name ORDER BY name } AS active_in,
  COLLECT {
    MATCH (mirna)-[:ACTIVE_IN {dark: true}]->(cohort) RETURN DISTINCT cohort.name AS name ORDER BY name
  } AS dark_in
