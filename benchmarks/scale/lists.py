"""A list of 25 miRNAs against 380,000 target edges and 1,500 gene sets, and ten times the list and edges."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.cohorts import gene_sets, session_of
from benchmarks.scale.graph import random_targets
from graphmir.workflows.lists.interpret import interpretation
from graphmir.workflows.loading.load import load


def _interpret(factor: int, scratch: Path) -> Callable[[], object]:
    session, targets = session_of(), random_targets(380_000 * factor)
    load(session, "targets", targets)
    load(session, "genesets", gene_sets(targets["Target"].drop_duplicates()))
    return partial(interpretation, session, list(targets["miRNA"].unique()[: 25 * factor]), store=False)


JOBS = {"interpret": _interpret}
