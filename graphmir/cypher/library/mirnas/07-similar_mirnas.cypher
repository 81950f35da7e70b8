// Which miRNAs are most like this one?
// By the diseases that they are known for. Needs `graphmir predict`, which stores each miRNA's ten nearest.
// $mirna: mirna = <studied_mirna>
// $top: integer = 10
MATCH (:MiRNA {name: $mirna})-[similar:SIMILAR_TO]-(other:MiRNA)
RETURN other.name AS mirna, max(similar.score) AS score
ORDER BY score DESC, mirna LIMIT $top
