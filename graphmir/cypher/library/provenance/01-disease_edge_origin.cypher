// Where did the edges between a miRNA and a disease come from?
// A known link names its file and papers; a prediction, its command and the files that it used.
// $mirna: mirna = <studied_mirna>
// $disease: disease = <linked_disease>
MATCH (:MiRNA {name: $mirna})-[edge]->(:Disease {name: $disease})
OPTIONAL MATCH (source:Source {name: edge.source})
OPTIONAL MATCH (run:Run {name: edge.run})
RETURN type(edge) AS edge, coalesce(edge.source, edge.run) AS origin, edge.pmids AS pmids,
  coalesce(source.files, COLLECT {
    MATCH (run)-[:USED]->(used) UNWIND used.files AS file RETURN file ORDER BY file
  }) AS files,
  source.checksum AS checksum, run.command AS command, run.time AS time
ORDER BY edge, origin
