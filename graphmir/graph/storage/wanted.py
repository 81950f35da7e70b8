"""The nodes and edges that follow from the stored tables, before a write and after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from graphmir.graph.storage.blobs import Shelf
from graphmir.graph.storage.catalogue import CATALOGUE
from graphmir.graph.storage.draft import NODES, PAIRS, SAMPLE_COUNTS, Scope
from graphmir.model import edge_types
from graphmir.model.cohort import GENE_ASSAYS
from graphmir.model.dataset import TABLES
from graphmir.model.digest import COHORT
from graphmir.model.edge_types import EDGE_TYPES, LOADED_EDGES, RESULT_EDGES, EdgeType
from graphmir.model.node_types import GROUP_LABELS, NODE_LABELS, RUN_LABELS
from graphmir.model.store import VOCABULARY

# What `EXPRESSED_IN` has in every format. Its table of statistics may have more.
_EXPRESSION = ("assay", "mature", "values", "log2fc", "fdr", "mean_normal", "mean_tumour")
# The edges that each of a run's stored tables makes.
_RUN_LINKS = {table: [link] for table, link in RESULT_EDGES.items()}
_RUN_LINKS[PAIRS] = [edge_types.MIRNA_IN_PAIR, edge_types.GENE_IN_PAIR]


@dataclass(frozen=True, eq=False)
class NodeSet:
    """Nodes of one label. Their columns are the properties that are ours."""

    label: str
    before: pd.DataFrame
    after: pd.DataFrame


@dataclass(frozen=True, eq=False)
class EdgeSet:
    """All the edges of one type that have the property in `owner`, a "source" or a "run"."""

    link: EdgeType
    owner: dict[str, str]
    before: pd.DataFrame
    after: pd.DataFrame

    @property
    def properties(self) -> list[str]:
        """The properties that are ours, beside the owner. Any other is the user's."""
        declared = self.link.schema.columns if self.link.schema else ()
        columns = dict.fromkeys([*self.after.columns, *self.before.columns, *declared])
        return [name for name in columns if name not in (*self.link.columns, *self.owner)]


class Wanted:
    """What the graph should hold within a scope."""

    def __init__(self, before: Shelf, after: Shelf, scope: Scope) -> None:
        self._shelves = (before,) if before is after else (before, after)
        self._scope = scope
        self._runs = {
            name: [shelf.tables(f"edges:{name}") for shelf in self._shelves] for name in sorted({*scope.runs})
        }

    def nodes(self) -> Iterator[NodeSet]:
        for table in sorted({*self._scope.nodes}):
            before, after = self._both(NODES, table)
            yield NodeSet(NODE_LABELS[table], before, after)
            if table in GROUP_LABELS:
                column, label = GROUP_LABELS[table]
                yield NodeSet(label, _names(before, column), _names(after, column))
        for name in (name for name, tables in self._scope.parts.items() if COHORT in tables):
            yield NodeSet("Cohort", *self._both(f"part:{name}", "cohort"))
            sheets = (sheet.assign(cohort=name) for sheet in self._both(f"part:{name}", "samples"))
            yield NodeSet("Sample", *map(_as_samples, sheets))
        if self._scope.pairs:
            yield NodeSet("Pair", *self._both(PAIRS, PAIRS))
        if self._runs:
            yield NodeSet("Sample", self._sample_counts(0), self._sample_counts(-1))
            yield from self._held_by_runs_alone()
            for label in RUN_LABELS:
                yield NodeSet(label, self._named_by_runs(label, 0), self._named_by_runs(label, -1))
        for label in ("Source", "Run"):
            yield NodeSet(label, *self._both(CATALOGUE, label))

    def edges(self) -> Iterator[EdgeSet]:
        for name, tables in self._scope.parts.items():
            for table in tables:
                yield from self._cohort_edges(name) if table == COHORT else self._part_edges(name, table)
        if self._scope.pairs:
            pairs = self._both(PAIRS, PAIRS)
            for link in _RUN_LINKS[PAIRS]:
                yield EdgeSet(link, {}, *(rows.reindex(columns=link.columns) for rows in pairs))
        used = [rows.reindex(columns=edge_types.USED.columns) for rows in self._both(CATALOGUE, "used")]
        for name, states in self._runs.items():
            yield EdgeSet(edge_types.USED, {"run": name}, *(rows[rows["of"] == name] for rows in used))
            for table, link in RESULT_EDGES.items():
                if any(table in state for state in states):
                    before, after = (states[at].get(table, pd.DataFrame()) for at in (0, -1))
                    yield EdgeSet(link, {"run": name}, before, after)

    def _both(self, owner: str, table: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        may_differ = any(shelf.has_its_own(owner) for shelf in self._shelves)
        shelves = self._shelves if may_differ else self._shelves[:1]
        states = [(shelf.small if owner == CATALOGUE else shelf.get)(owner, table) for shelf in shelves]
        return states[0], states[-1]

    def _part_edges(self, name: str, table: str) -> Iterator[EdgeSet]:
        # The vocabulary is merged, so its edges name a kind of source in place of one source.
        owner = {"source": TABLES[table].kind if name == VOCABULARY else name}
        if table in LOADED_EDGES:
            states = (
                rows.drop(columns="source", errors="ignore") for rows in self._both(f"part:{name}", table)
            )
            yield EdgeSet(LOADED_EDGES[table], owner, *states)
        elif name == VOCABULARY:
            for link in (link for link in EDGE_TYPES if (link.origin, link.table) == ("mirbase", table)):
                nodes = self._both(f"part:{name}", table)
                yield EdgeSet(link, owner, *(rows.reindex(columns=link.columns).dropna() for rows in nodes))

    def _cohort_edges(self, name: str) -> Iterator[EdgeSet]:
        owner, part = {"source": name}, f"part:{name}"
        sheets = (
            sheet.reindex(columns=["sample"]).assign(cohort=name) for sheet in self._both(part, "samples")
        )
        yield EdgeSet(edge_types.IN_COHORT, owner, *sheets)
        for link, assays in (
            (edge_types.MIRNA_EXPRESSED, ["mirna"]),
            (edge_types.GENE_EXPRESSED, GENE_ASSAYS),
        ):
            former = self._shelves[0].tables(part, [f"statistics:{assay}" for assay in assays]).values()
            columns = sorted({*_EXPRESSION, *(column for rows in former for column in rows.columns)})
            yield EdgeSet(link, owner, pd.DataFrame(columns=columns), self._expression(name, assays))

    def _expression(self, cohort: str, assays: Sequence[str]) -> pd.DataFrame:
        names = [f"{table}:{assay}" for assay in assays for table in ("statistics", "values")]
        stored = self._shelves[-1].tables(f"part:{cohort}", names)
        parts = [
            stored[f"statistics:{assay}"].assign(cohort=cohort, values=stored[f"values:{assay}"]["values"])
            for assay in assays
            if f"values:{assay}" in stored
        ]
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()

    def _sample_counts(self, at: int) -> pd.DataFrame:
        found = [states[at][SAMPLE_COUNTS] for states in self._runs.values() if SAMPLE_COUNTS in states[at]]
        return (
            _as_samples(pd.concat(found).drop_duplicates(["cohort", "sample"])) if found else pd.DataFrame()
        )

    def _held_by_runs_alone(self) -> Iterator[NodeSet]:
        """A migration can rename a node under a run that it keeps. The old node goes with that run."""
        for table, label in NODE_LABELS.items():
            if len(self._shelves) > 1 and len(named := self._named_by_runs(label, 0)):
                known = self._shelves[-1].get(NODES, table).get("name", [])
                yield NodeSet(label, named[~named["name"].isin(known)], pd.DataFrame())

    def _named_by_runs(self, label: str, at: int) -> pd.DataFrame:
        """The nodes of a label at which the runs' edges end, before (0) or after (-1)."""
        ends = [
            rows[end.columns[0]].drop_duplicates().astype("str")
            for states in self._runs.values()
            for table, rows in states[at].items()
            for link in _RUN_LINKS.get(table, ())
            for end in (link.start, link.end)
            if end.label == label
        ]
        return pd.DataFrame({"name": pd.concat(ends).unique() if ends else []})


def _names(nodes: pd.DataFrame, column: str) -> pd.DataFrame:
    return pd.DataFrame({"name": nodes[column].dropna().unique() if len(nodes) else []})


def _as_samples(sheet: pd.DataFrame) -> pd.DataFrame:
    return sheet.rename(columns={"sample": "name"})
