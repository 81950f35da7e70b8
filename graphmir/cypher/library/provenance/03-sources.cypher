// Which files are loaded?
// With the rows read, kept and skipped, and the SHA-256 checksum.
MATCH (source:Source)
RETURN source.name AS source, source.kind AS kind, source.files AS files, source.rows_read AS read,
  source.rows_kept AS kept, source.rows_skipped AS skipped, source.checksum AS checksum
ORDER BY source
