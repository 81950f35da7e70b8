// the miRNA's disease with the most papers
MATCH (:MiRNA {name: $mirna})-[link:ASSOCIATED_WITH|PREDICTED]->(disease:Disease)
RETURN disease.name
ORDER BY size(coalesce(link.pmids, [])) DESC, link.score DESC, disease.name LIMIT 1
