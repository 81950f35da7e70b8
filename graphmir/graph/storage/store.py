"""The `Store` that is Neo4j."""

import json
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import neo4j
import pandas as pd
import pyarrow as pa

from graphmir.graph.connection import Connection, wants_heap
from graphmir.graph.storage import format_1
from graphmir.graph.storage.blobs import Shelf
from graphmir.graph.storage.catalogue import read_runs, read_sources
from graphmir.graph.storage.checks import Checks, Fact
from graphmir.graph.storage.cohort_tables import pull_cohort
from graphmir.graph.storage.draft import NODES, Draft, Scope, part_of, read_source
from graphmir.graph.storage.format_and_lock import CONSTRAINTS, FORMAT, check_marker, read_state
from graphmir.graph.storage.journal import Rescue, Writer
from graphmir.graph.storage.plan import Plan
from graphmir.graph.storage.pulls import graph_has
from graphmir.graph.storage.whole_reads import read_as_it_is
from graphmir.model.cohort import Cohort
from graphmir.model.dataset import TABLES
from graphmir.model.digest import COHORT
from graphmir.model.edge_types import LOADED_EDGES
from graphmir.model.errors import DatabaseError
from graphmir.model.node_types import NODE_TABLES
from graphmir.model.progress import progress
from graphmir.model.results import Picture, Run, RunRecord
from graphmir.model.source import Source, SourceRecord
from graphmir.model.store import VOCABULARY, Change, Difference, Digests, Result

# A hosted server may keep the size of its heap to itself.
_ASSUMED_HEAP = 2**29
_MOST_DIFFERENCES_NAMED = 5


class GraphStore:
    """Keeps sources, the dataset and results in one database. See `model.store.Store`.

    `rescue` saves the user's properties on edges that must go, before they do.
    """

    def __init__(self, connection: Connection, rescue: Rescue, checks: Checks) -> None:
        self._connection, self._rescue, self._checks = connection, rescue, checks
        self._read_as_it_is = partial(read_as_it_is, connection)
        self._this_thread = threading.local()
        self._has_schema = False

    def revision(self) -> int:
        return self._marker("revision", 0)

    def digests(self) -> Digests:
        return self._open_draft.digests if self._open_draft else json.loads(self._marker("digests", "{}"))

    def sources(self) -> dict[str, SourceRecord]:
        return read_sources(self._shelf)

    def source(self, name: str) -> Source:
        return read_source(self._shelf, name)

    def skipped(self, name: str) -> pd.DataFrame:
        return self._shelf.table(f"skipped:{name}", "skipped")

    def part_table(self, part: str, name: str) -> pd.DataFrame:
        return self._shelf.table(f"part:{part}", name)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        schema = TABLES[name].only(columns)
        if name in NODE_TABLES:
            table = schema.cast(self._shelf.get(NODES, name).filter(list(schema.columns)))
            return table[list(columns or table.columns)]
        commit, digests = self._checks.last_commit(), self.digests()
        having = [part for part in sorted(digests) if name in digests[part]]
        stored = [self.part_table(part, name).filter(list(schema.columns)) for part in having]
        table = pd.concat(stored, ignore_index=True) if stored else schema.cast()
        # Each part is sorted, so only a key that does not open with the source needs sorting again.
        if list(table.columns) != list(schema.columns) or (len(stored) > 1 and schema.key[0] != "source"):
            table = schema.cast(table)
        if having and not self._open_draft:
            is_whole = name not in LOADED_EDGES or self._graph_has(name, table, having, commit)
            if not (is_whole and self._has_source_nodes(digests.keys())):
                self._refuse_differences({part: [name] for part in having})
        return table[list(columns or table.columns)]

    def cohort_names(self) -> list[str]:
        return sorted(part for part, tables in self.digests().items() if COHORT in tables)

    def cohort(self, name: str) -> Cohort:
        cohort = pull_cohort(self._read, self._shelf, name)
        if cohort is None or not self._has_source_nodes(self.digests().keys()):
            self._refuse_differences({name: [COHORT]})
        if cohort is None:
            raise DatabaseError(f"Another command changed {name} while this one read it. Run it again.")
        return cohort

    def samples(self, cohort: str) -> pd.DataFrame:
        return self.part_table(cohort, "samples")

    def runs(self) -> dict[str, RunRecord]:
        return read_runs(self._shelf)

    def run(self, name: str) -> Run:
        record, tables = self.runs()[name], self._shelf.tables(f"run:{name}")
        pictures = [
            Picture(**row) for row in self._shelf.get(f"pictures:{name}", "pictures").to_dict("records")
        ]
        return Run(name, record.command, record.parameters, record.findings, tables, pictures)

    def write(self, work: Callable[[], Result]) -> Result:
        return self._write(work)[0]

    def apply(self, change: Change) -> None:
        self._draft.apply(change)

    def put_run(self, run: Run, record: RunRecord, sources: Sequence[str]) -> None:
        self._draft.put_run(run, record, sources)

    def drop_run(self, name: str) -> None:
        self._draft.drop_run(name)

    def repair(self, sources: Sequence[str] | None = None, dry_run: bool = False) -> list[Difference]:
        commit = self._checks.last_commit()
        records = self.sources()
        parts = {
            (part_of(records[name]),) for name in records.keys() & (records if sources is None else sources)
        }
        if sources is not None and parts <= self._checks.known(commit) and self._has_source_nodes(sources):
            return []
        plan = self._write(lambda: self._draft.check(sources), dry_run=dry_run)[1]
        if plan and plan.differences:
            return plan.differences
        self._checks.note(commit, parts)
        return []

    def properties_at_stake(self, work: Callable[[], object]) -> list[str]:
        plan = self._write(work, dry_run=True)[1]
        return [row["property"] for row in plan.doomed] if plan else []

    def settle(self, upgrade: Callable[[], None]) -> None:
        """Wait for a write or finish it, and migrate format 1. `upgrade` must apply every source again."""
        self._write(lambda: None, upgrade=upgrade)

    def _write(
        self, work: Callable[[], Result], dry_run: bool = False, upgrade: Callable[[], None] | None = None
    ) -> tuple[Result, Plan | None]:
        def locked(in_batches: bool, transaction: neo4j.Transaction) -> tuple[Result, Plan | None]:
            writer = Writer(self._connection, transaction, heap, self._rescue)
            writer.recover()
            commit = self._checks.last_commit()
            ((text,),) = writer.read("OPTIONAL MATCH (marker:Graphmir) RETURN marker.digests")
            digests = json.loads(text or "{}")
            draft = self._this_thread.draft = Draft(writer.read, digests)
            try:
                is_old = read_state(writer.read).format < FORMAT
                if is_old:
                    if upgrade is None:
                        raise DatabaseError("This graph is now of an older format. Open the workspace again.")
                    format_1.adopt(writer.read, draft)
                    upgrade()
                result = work()
            finally:
                self._this_thread.draft = None
            if not draft.shelf.held and draft.scope == Scope():
                return result, None
            # Arrow keeps what resolving the names has freed, and the comparison's arrays cannot use it.
            pa.default_memory_pool().release_unused()
            with progress("Comparing"):
                before = Shelf(writer.read) if draft.shelf.held else draft.shelf
                plan = Plan(writer.read, before, draft.shelf, draft.scope)
            if plan.lost_nodes and not (is_old or draft.scope.check_edges):
                raise _differs(plan.lost_nodes)
            if not dry_run:
                writer.commit(draft, plan, in_batches)
                if commit is not None and draft.shelf.held and not is_old:
                    new_parts = {(part,) for part in draft.digests.keys() - digests.keys()}
                    afterwards[commit + 1] = self._checks.known(commit) | new_parts
            return result, plan

        # Our own write keeps right what was right. That is known only if it is the very next commit.
        afterwards: dict[int, set[Fact]] = {}

        heap = self._heap
        if not self._has_schema:
            self._create_schema()
        try:
            outcome = self._connection.transact(partial(locked, False), write=True)
        except DatabaseError as error:
            # The estimate was too low, or other work had part of the heap.
            if not (isinstance(error.__cause__, Exception) and wants_heap(error.__cause__)):
                raise
            return self._connection.transact(partial(locked, True), write=True)
        if afterwards:
            self._checks.note(*afterwards.popitem())
        return outcome

    def _graph_has(self, name: str, table: pd.DataFrame, parts: list[str], commit: int | None) -> bool:
        """Whether the edges of these parts are the rows of `table`, which was read after `commit`."""
        known = self._checks.known(commit)
        facts = {(part, name, column) for part in parts if (part,) not in known for column in table}
        if facts <= known:
            return True
        sources = [TABLES[name].kind if part == VOCABULARY else part for part in parts]
        if is_whole := graph_has(self._read, name, table, sources):
            self._checks.note(commit, facts)
        return is_whole

    def _has_source_nodes(self, wanted: Iterable[str]) -> bool:
        (names,) = self._read("MATCH (n:Source) RETURN collect(toStringOrNull(n.name))")[0]
        return {VOCABULARY, *names}.issuperset(wanted)

    def _refuse_differences(self, parts: dict[str, list[str]]) -> None:
        """Look again under the lock, where no write can pass for a difference."""

        def check() -> None:
            self._draft.scope = Scope(parts=parts, check_edges=True)

        if (plan := self._write(check, dry_run=True)[1]) and plan.differences:
            raise _differs(plan.differences)

    @property
    def _open_draft(self) -> Draft | None:
        return getattr(self._this_thread, "draft", None)

    @property
    def _draft(self) -> Draft:
        assert self._open_draft, "only inside `write`"
        return self._open_draft

    @property
    def _shelf(self) -> Shelf:
        return self._open_draft.shelf if self._open_draft else Shelf(self._read)

    def _read(self, cypher: str, /, **parameters: Any) -> list[neo4j.Record]:
        return (self._read_as_it_is if self._open_draft else self._connection.read)(cypher, **parameters)

    def _marker(self, name: str, default: Result) -> Result:
        found = self._read(f"MATCH (marker:Graphmir) RETURN marker.{name}")
        return found[0][0] if found else default

    @cached_property
    def _heap(self) -> int:
        """The server's largest heap in bytes."""
        with suppress(DatabaseError, IndexError):
            return self._read_as_it_is(
                "CALL dbms.queryJmx('java.lang:type=Memory') YIELD attributes "
                "RETURN attributes.HeapMemoryUsage.value.properties.max"
            )[0][0]
        return _ASSUMED_HEAP

    def _create_schema(self) -> None:
        """Neo4j cannot change schema and data in one transaction, so this goes first and can run twice."""

        def create(statements: list[str]) -> None:
            self._connection.transact(
                lambda work: [work.run(one).consume() for one in statements], write=True
            )

        present = {name for (name,) in self._read_as_it_is("SHOW CONSTRAINTS YIELD name")}
        if missing := [cypher for name, cypher in CONSTRAINTS.items() if name not in present]:
            check_marker(self._read_as_it_is)
            if "graphmir_Graphmir" not in present:
                create(missing)
            else:
                # A label that is new to us may be in use, with repeated names or an index of the user's.
                for cypher in missing:
                    with suppress(DatabaseError):
                        create([cypher])
        self._has_schema = True


def _differs(differences: list[Difference]) -> DatabaseError:
    named = "; ".join(map(str, differences[:_MOST_DIFFERENCES_NAMED]))
    more = "; and more" if len(differences) > _MOST_DIFFERENCES_NAMED else ""
    return DatabaseError(
        f"The graph was changed outside graphmir, and differs from what was loaded: {named}{more}. "
        "Nothing was written. `graphmir repair` puts it back. To change the data, edit the file and load it."
    )
