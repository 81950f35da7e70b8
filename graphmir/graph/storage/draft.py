"""What a write will change in the stored tables. Nothing here touches the graph.

| Owner | Its tables |
|---|---|
| `source:NAME`, `parsing:NAME`, `skipped:NAME` | A source as parsed, and the rows that it did not keep |
| `part:NAME` | What that source, or the vocabulary, puts in the graph |
| `nodes`, `pairs` | The node tables of all parts, and the `Pair`s of all runs, merged |
| `run:NAME`, `pictures:NAME`, `edges:NAME` | A run's tables, figures, and what it puts in the graph |
| `catalogue` | The records of sources and runs |
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from graphmir.graph.storage.blobs import Read, Shelf, Tables
from graphmir.graph.storage.catalogue import CATALOGUE, read_runs, read_sources, run_table, source_table
from graphmir.graph.storage.cohort_tables import cohort_tables
from graphmir.model.dataset import Dataset
from graphmir.model.digest import differing
from graphmir.model.edge_types import PERTURBS, RESULT_EDGES
from graphmir.model.node_types import NODE_TABLES
from graphmir.model.results import Run, RunRecord
from graphmir.model.schema import TEXT, among
from graphmir.model.source import Source, SourceRecord
from graphmir.model.source_kinds import SOURCE_KINDS
from graphmir.model.store import VOCABULARY, Change, Digests

NODES, PAIRS, SAMPLE_COUNTS = "nodes", "pairs", "sample_counts"

_PAIR = ["mirna", "mature", "gene"]


@dataclass
class Scope:
    """Where the graph may differ from the stored tables. The journal is this, as JSON.

    `parts` lists tables of each part, and `nodes` node tables. A row that the write does not change is
    taken to be right in the graph, unless the scope says to `check_edges` or `check_nodes`.
    """

    sources: list[str] = field(default_factory=list)
    parts: dict[str, list[str]] = field(default_factory=dict)
    nodes: list[str] = field(default_factory=list)
    runs: list[str] = field(default_factory=list)
    pairs: bool = False
    check_edges: bool = False
    check_nodes: bool = False


class Draft:
    """Collects one write. `shelf` reads the tables as they will be, and holds those that change.

    `statements` are run in the transaction that makes the write final.
    """

    def __init__(self, read: Read, digests: Digests) -> None:
        self.shelf = Shelf(read)
        self.digests = digests
        self.scope = Scope()
        self.is_load = False
        self.statements: list[str] = []

    def apply(self, change: Change) -> None:
        """Load and unload sources."""
        self.is_load = True
        self._change_parts(change)
        for name in change.removed:
            self.shelf.held |= {f"{owner}:{name}": {} for owner in ("source", "parsing", "skipped")}
        for source in change.added:
            self.shelf.held |= _source_tables(source)
        self.shelf.held |= {f"skipped:{name}": {"skipped": rows} for name, rows in change.skipped.items()}

        records = read_sources(self.shelf) | {record.name: record for record in change.records}
        used = self._used()
        is_gone = used["source"].isin(change.removed)
        kept = source_table(record for name, record in records.items() if name not in change.removed)
        self.update_catalogue(Source=kept, used=used[~is_gone])
        self.scope.runs += used.loc[is_gone, "of"].tolist()
        self.scope.sources += [*change.removed, *(record.name for record in change.records)]

    def put_run(self, run: Run, record: RunRecord, sources: Sequence[str]) -> None:
        """Store a run in place of its namesake."""
        edges = {table: _as_stored(table, rows) for table, rows in run.edges.items() if len(rows)}
        if run.sample_counts is not None:
            edges[SAMPLE_COUNTS] = run.sample_counts
        self.shelf.held[f"run:{run.name}"] = run.tables
        self.shelf.held[f"pictures:{run.name}"] = (
            {"pictures": pd.DataFrame(run.pictures)} if run.pictures else {}
        )
        self._change_run(run.name, record, sources, edges)

    def drop_run(self, name: str) -> None:
        """Delete everything that `put_run` stored."""
        self.shelf.held |= {f"run:{name}": {}, f"pictures:{name}": {}}
        self._change_run(name, None, [], {})

    def check(self, sources: Iterable[str] | None) -> None:
        """Have these sources compared with the graph, or everything."""
        records, scope = read_sources(self.shelf), self.scope
        scope.check_edges = True
        if sources is None:
            scope.check_nodes = scope.pairs = True
            scope.runs += read_runs(self.shelf)
        for name in records if sources is None else records.keys() & sources:
            part = part_of(records[name])
            scope.sources.append(name)
            scope.parts[part] = list(self.digests.get(part, {}))
            scope.nodes += NODE_TABLES.keys() & scope.parts[part]

    def update_catalogue(self, **tables: pd.DataFrame) -> None:
        """Replace these tables of the catalogue."""
        tables = self.shelf.tables(CATALOGUE) | tables
        self.shelf.held[CATALOGUE] = {
            name: rows.reset_index(drop=True) for name, rows in tables.items() if len(rows)
        }

    def merge_pairs(self) -> None:
        """Gather the `Pair` nodes that the runs need."""
        found = [self.shelf.get(f"edges:{name}", PAIRS) for name in read_runs(self.shelf)]
        pairs = pd.concat([pd.DataFrame(), *found])
        self.shelf.held[PAIRS] = (
            {PAIRS: pairs.drop_duplicates("name", ignore_index=True)} if len(pairs) else {}
        )

    def _used(self) -> pd.DataFrame:
        return self.shelf.small(CATALOGUE, "used").reindex(columns=["of", "source"]).astype(TEXT)

    def _change_run(self, name: str, record: RunRecord | None, sources: Sequence[str], edges: Tables) -> None:
        has_pairs = PERTURBS.table in edges or len(self.shelf.get(f"edges:{name}", PAIRS)) > 0
        self.shelf.held[f"edges:{name}"] = with_pairs(edges)
        records, used = read_runs(self.shelf) | {name: record}, self._used()
        own = pd.DataFrame({"of": name, "source": list(sources)}, dtype=TEXT)
        self.update_catalogue(
            Run=run_table(filter(None, records.values())), used=pd.concat([used[used["of"] != name], own])
        )
        self.scope.runs.append(name)
        if has_pairs:
            self.scope.pairs = True
            self.merge_pairs()

    def _change_parts(self, change: Change) -> None:
        before, self.digests = self.digests, change.digests
        changed_nodes = set()
        for name in sorted(before.keys() | self.digests.keys()):
            if tables := differing(before.get(name, {}), self.digests.get(name, {})):
                part = change.parts.get(name, Dataset())
                stored = dict(part.tables)
                if name in part.cohorts:
                    stored |= cohort_tables(part.cohorts[name], change.statistics.get(name))
                self.shelf.held[f"part:{name}"] = stored
                self.scope.parts[name] = sorted({*self.scope.parts.get(name, ()), *tables})
                self.scope.sources += [name] if name != VOCABULARY else []
                self.scope.nodes += NODE_TABLES.keys() & {*tables, *part.tables}
                changed_nodes |= {
                    table
                    for table in NODE_TABLES.keys() & tables
                    if name in before or not self._only_repeats_names(table, part.tables[table])
                }
        if changed_nodes:
            old = self.shelf.tables(NODES)
            new = {table: self._merged(table) for table in sorted(changed_nodes)}
            if not all(table in old and rows.equals(old[table]) for table, rows in new.items()):
                self.shelf.held[NODES] = {table: rows for table, rows in (old | new).items() if len(rows)}

    def _only_repeats_names(self, table: str, nodes: pd.DataFrame) -> bool:
        """Whether a new part says nothing new of these nodes, so that they need no merging."""
        if not nodes.equals(NODE_TABLES[table].cast(nodes[["name"]])):
            return False
        merged = self.shelf.get(NODES, table)
        return len(merged) > 0 and bool(among(nodes["name"], merged["name"]).all())

    def _merged(self, table: str) -> pd.DataFrame:
        having = [name for name in sorted(self.digests) if table in self.digests[name]]
        parts = (Dataset((), **{table: self.shelf.table(f"part:{name}", table)}) for name in having)
        return getattr(Dataset.merge(parts), table)


def part_of(source: SourceRecord) -> str:
    """The part that holds what this source puts in the graph."""
    return VOCABULARY if SOURCE_KINDS[source.kind].role == "vocabulary" else source.name


def with_pairs(edges: Tables) -> Tables:
    """Point the rows of `PERTURBS` at `Pair` nodes, and add the table of those."""
    if PERTURBS.table not in edges:
        return edges
    perturbs = edges[PERTURBS.table]
    ends = perturbs[_PAIR].astype("str")
    ends["name"] = ends["mature"].fillna(ends["mirna"]) + "/" + ends["gene"]
    return edges | {
        PERTURBS.table: perturbs.drop(columns=_PAIR).assign(pair=ends["name"]),
        PAIRS: ends.drop_duplicates("name", ignore_index=True),
    }


def _as_stored(table: str, rows: pd.DataFrame) -> pd.DataFrame:
    """An edge into a cohort also keeps `cohort` as a property."""
    rows = rows.reset_index(drop=True)
    return rows.assign(into=rows["cohort"]) if "into" in RESULT_EDGES[table].columns else rows


def _source_tables(source: Source) -> Mapping[str, Tables]:
    facts = {name: getattr(source, name) for name in ("kind", "rows_read", "details", "notes")}
    parsing = {"facts": pd.DataFrame({"json": [json.dumps(facts)]}), "skipped": source.skipped}
    return {f"source:{source.name}": source.tables, f"parsing:{source.name}": parsing}


def read_source(shelf: Shelf, name: str) -> Source:
    """A source as it was parsed."""
    facts = json.loads(shelf.table(f"parsing:{name}", "facts").iloc[0, 0])
    skipped = shelf.table(f"parsing:{name}", "skipped")
    return Source(name=name, tables=shelf.tables(f"source:{name}"), skipped=skipped, **facts)
