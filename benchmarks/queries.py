"""Each library query, the explorer and whole commands, on the full real graph."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import graphmir
from benchmarks.commands import on_the_full_graph
from benchmarks.explorer import explorer_answers
from benchmarks.harness import Row, seconds
from benchmarks.lists import list_rows, load_knowledge
from graphmir.cypher.catalogue import library
from graphmir.graph.views.statements import run_statement
from graphmir.workflows.core.session import Session
from graphmir.workflows.exploring.query_parameters import parameter_values

BUDGET = 0.1
# No real triplet passes as a sponge, and no sequences pair the mouse's miRNAs here.
_WITHOUT_ANSWER = ("sponges", "mirna_orthologs")


def library_queries(session: Session) -> Iterator[Row]:
    """Warm, with the defaults, which are the graph's largest hubs."""
    for query in library().values():
        if query.name in _WITHOUT_ANSWER:
            continue
        run = partial(
            run_statement, session.connection, query.cypher, parameter_values(session, query, {}), False
        )
        assert run().records, f"{query.name} found nothing"
        yield Row(f"Query {query.name}", "100 ms", seconds(run, repeats=5), BUDGET, 1)


def measure(data: Path, scratch: Path) -> Iterator[Row]:
    with graphmir.open(scratch) as workspace:
        try:
            load_knowledge(workspace, data)
            for name, folder in (("BRCA", "BRCA72"), ("KIRC", "KIRC")):
                files = (data / "cohorts" / folder).glob("*rna_*.tsv.gz")
                workspace.load_cohort(name, **{file.name.partition("_")[0]: file for file in files})
                workspace.networks(name)
            workspace.repression("BRCA")
            workspace.predict()
            yield from library_queries(workspace)
            yield from explorer_answers(workspace.folder)
            yield from on_the_full_graph(workspace.folder)
            yield from list_rows(workspace, data)
        finally:
            workspace.db_stop()
