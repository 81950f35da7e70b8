// Which analyses are stored, and what did each use?
// With the command that computes it again.
MATCH (run:Run)
RETURN run.name AS run, run.command AS command,
  COLLECT { MATCH (run)-[:USED]->(source) RETURN source.name AS name ORDER BY name } AS sources,
  run.parameters AS parameters, run.version AS version, run.time AS time
ORDER BY run
