"""Writing miRTarBase's edges, loading them again, and pulling them back."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import neo4j
import pandas as pd
import py2neo.bulk

import graphmir
from benchmarks.harness import Row, seconds
from graphmir.graph.server.managed import ManagedServer
from graphmir.graph.storage.blobs import Shelf
from graphmir.graph.storage.draft import Scope
from graphmir.graph.storage.plan import Plan
from graphmir.graph.storage.steps import HEAP_A_STATEMENT, slices
from graphmir.workflows.workspace import Workspace

_LOAD_CSV = """
LOAD CSV WITH HEADERS FROM 'file:///targets.csv' AS row
MATCH (m:MiRNA {name: row.mirna}) MATCH (g:Gene {name: row.gene})
MERGE (m)-[:TARGETS {source: row.source, mature: row.mature}]->(g)
"""
_TO_DF = """
MATCH (m:MiRNA)-[r:TARGETS]->(g:Gene)
RETURN m.name AS mirna, r.mature AS mature, g.name AS gene, r.source AS source
"""
_COLUMNS = ["mirna", "mature", "gene", "source"]


def measure(data: Path, scratch: Path) -> Iterator[Row]:
    file = data / "targets" / "mirtarbase7_human.tsv.gz"
    with graphmir.open(scratch) as workspace:
        try:
            # The baselines write in one transaction.
            workspace.db_start(heap="4g")
            workspace.load("targets", file, name="mirtarbase")
            yield from _pull(workspace)
            yield from _reload(workspace, file)
            yield from _write(workspace)
        finally:
            workspace.db_stop()


def _pull(workspace: Workspace) -> Iterator[Row]:
    def theirs() -> pd.DataFrame:
        return workspace.connection.driver.execute_query(
            _TO_DF, result_transformer_=lambda rows: rows.to_df()
        )

    def ours() -> pd.DataFrame:
        return workspace.table("targets", _COLUMNS)

    assert theirs().sort_values(_COLUMNS, ignore_index=True).equals(ours())
    their_time = seconds(theirs, 2)
    for when, before in _occasions(workspace).items():
        job = f"Pull the targets into arrays, {when}"
        yield Row(job, "The driver's `to_df`", seconds(ours, 5, before), their_time, 20)


def _reload(workspace: Workspace, file: Path) -> Iterator[Row]:
    def in_python() -> None:
        workspace.load("targets", file, name="mirtarbase")

    def by_command() -> None:
        command = [sys.executable, "-m", "graphmir", "load", "targets", str(file), "--name", "mirtarbase"]
        subprocess.run([*command, "--workspace", str(workspace.folder)], check=True, capture_output=True)

    for interface, work in (("Python", in_python), ("command line", by_command)):
        first = seconds(work, 1, before=lambda: workspace.unload("mirtarbase"))
        for when, before in _occasions(workspace).items():
            job = f"Load an unchanged file ({interface}), {when}"
            yield Row(job, "Its first load", seconds(work, 3, before), first, 10)


def _occasions(workspace: Workspace) -> dict[str, Callable[[], object] | None]:
    """Edges are compared with what was loaded only if somebody else has committed since the last time."""
    return {
        "after a write in Cypher": partial(workspace.query, "CREATE (:Note)", write=True),
        "with none since": None,
    }


def _write(workspace: Workspace) -> Iterator[Row]:
    """Each writer gets the same rows and the same nodes, and must be safe to run twice."""
    connection = workspace.connection
    edges = workspace.table("targets", _COLUMNS)
    edges = edges.assign(mature=edges["mature"].fillna(edges["mirna"]))
    graph = workspace.py2neo()

    def clear() -> None:
        assert connection.read("RETURN COUNT { ()-[:TARGETS]->() }")[0][0] == len(edges)
        connection.transact(lambda work: work.run("MATCH ()-[r:TARGETS]->() DELETE r").consume(), write=True)

    def ours() -> None:
        before, after = Shelf(connection.read), Shelf(connection.read)
        before.held["part:mirtarbase"], after.held["part:mirtarbase"] = {}, {"targets": edges}
        plan = Plan(connection.read, before, after, Scope(parts={"mirtarbase": ["targets"]}))

        def write(transaction: neo4j.Transaction) -> None:
            for step in plan.steps:
                for rows in slices(step.costs, HEAP_A_STATEMENT):
                    step.write(transaction, rows)

        connection.transact(write, write=True)

    def with_py2neo() -> None:
        rows = [(m, [mature, source], g) for m, mature, g, source in edges.itertuples(index=False)]
        transaction = graph.begin()
        for start in range(0, len(rows), 20_000):
            py2neo.bulk.merge_relationships(
                transaction,
                rows[start : start + 20_000],
                ("TARGETS", "mature", "source"),
                start_node_key=("MiRNA", "name"),
                end_node_key=("Gene", "name"),
                keys=["mature", "source"],
            )
        graph.commit(transaction)

    def with_load_csv() -> None:
        edges.to_csv(ManagedServer(workspace.folder).home / "import" / "targets.csv", index=False)
        connection.transact(lambda work: work.run(_LOAD_CSV).consume(), write=True)

    job, our_time = f"Write {len(edges):,} target edges", seconds(ours, 2, clear)
    yield Row(job, "`py2neo.bulk` merge", our_time, seconds(with_py2neo, 2, clear), 2)
    yield Row(job, "`LOAD CSV` merge", our_time, seconds(with_load_csv, 2, clear), 2.2)
    clear()
