// Which miRNAs are known for a disease and its MeSH descendants?
// The most reported come first. `papers` counts distinct PubMed ids over all of those diseases and sources.
// $disease: disease = <studied_disease>
// $top: integer = 50
MATCH (:Disease {name: $disease})<-[:IS_A*0..]-(disease:Disease)
WITH DISTINCT disease
MATCH (disease)<-[known:ASSOCIATED_WITH]-(mirna:MiRNA)
UNWIND coalesce(known.pmids, [null]) AS pmid
WITH mirna.name AS mirna, disease.name AS name, pmid ORDER BY name
RETURN mirna, count(DISTINCT pmid) AS papers, collect(DISTINCT name) AS diseases
ORDER BY papers DESC, mirna LIMIT $top
