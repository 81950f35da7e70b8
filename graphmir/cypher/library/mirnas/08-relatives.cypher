// Which miRNAs share a family or a genomic cluster with this one?
// A family shares its descent; a cluster is loci within 10 kb on one strand.
// $mirna: mirna = <clustered_mirna>
MATCH (mirna:MiRNA {name: $mirna})
CALL (mirna) {
  MATCH (mirna)-[:IN_FAMILY]->(group)<-[:IN_FAMILY]-(other)
  RETURN other, 'family' AS shares, group
  UNION
  MATCH (mirna)-[:HAS_LOCUS]->()-[:IN_CLUSTER]->(group)<-[:IN_CLUSTER]-()<-[:HAS_LOCUS]-(other)
  WHERE other <> mirna
  RETURN other, 'cluster' AS shares, group
}
RETURN other.name AS mirna, shares, group.name AS name
ORDER BY shares, name, mirna
