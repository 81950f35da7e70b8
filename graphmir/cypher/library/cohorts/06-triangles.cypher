// Which lncRNA - miRNA - mRNA triangles are rewired in a cohort?
// Draws miRNAs whose pairs with an lncRNA and with an mRNA are both rewired, on the same arm: candidates
// for a sponge. Each arm brings its best `partners` of each kind. The lower cancer score ranks a triangle.
// $cohort: cohort = <analysed_cohort>
// $top: integer = 20
// $partners: integer = 2
MATCH ()-[edge:REWIRED {cohort: $cohort}]->(gene)
WITH edge, gene ORDER BY edge.score DESC, gene.name
WITH coalesce(edge.mature, startNode(edge).name) AS mirna,
  collect(CASE WHEN gene:LncRNA THEN edge END)[..$partners] AS sponges,
  collect(CASE WHEN gene:MRNA THEN edge END)[..$partners] AS targets
UNWIND sponges AS sponge
UNWIND targets AS target
WITH mirna, sponge, target, endNode(sponge).name AS lncrna, endNode(target).name AS mrna,
  CASE WHEN sponge.score < target.score THEN sponge.score ELSE target.score END AS score
ORDER BY score DESC, lncrna, mirna, mrna LIMIT $top
MATCH path = ()<-[sponge]-()-[target]->()
RETURN lncrna, mirna, mrna, score, path
ORDER BY score DESC, lncrna, mirna, mrna
