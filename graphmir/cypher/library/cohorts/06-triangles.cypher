// Which lncRNA - miRNA - mRNA triangles are rewired in a cohort?
// Draws miRNAs whose pairs with an lncRNA and with an mRNA are both rewired, on the same arm: candidates
// for a sponge. They rank by the lower of the two cancer scores.
// $cohort: cohort = <analysed_cohort>
// $top: integer = 20
MATCH (mirna:MiRNA)-[sponge:REWIRED {cohort: $cohort}]->(lncrna:LncRNA)
WITH mirna, coalesce(sponge.mature, mirna.name) AS measured, collect(sponge) AS sponges
MATCH (mirna)-[target:REWIRED {cohort: $cohort}]->(mrna:MRNA)
WHERE coalesce(target.mature, mirna.name) = measured
UNWIND sponges AS sponge
WITH measured, sponge, target, endNode(sponge).name AS lncrna, mrna.name AS mrna,
  CASE WHEN sponge.score < target.score THEN sponge.score ELSE target.score END AS score
ORDER BY score DESC, lncrna, measured, mrna LIMIT $top
MATCH path = ()<-[sponge]-()-[target]->()
RETURN lncrna, measured AS mirna, mrna, score, path
ORDER BY score DESC, lncrna, mirna, mrna
