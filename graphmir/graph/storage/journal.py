"""Committing a write: in one transaction where that fits, and else in batches under a journal.

The batches go in four stages, and the marker's `journal` says how far they have come.

1. The new tables are staged. The journal is empty, and a kill is undone by clearing them.
2. One transaction swaps them in, and writes the scope into the journal. From here on the write is final.
3. The nodes and edges are brought into line. After a kill, they are compared with the tables again.
4. The journal is emptied, the old tables are cleared, and the journal is removed.
"""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from queue import SimpleQueue
from threading import Lock
from typing import Any

import neo4j

from graphmir.graph.connection import Connection
from graphmir.graph.storage import blobs
from graphmir.graph.storage.blobs import Packed, Shelf
from graphmir.graph.storage.draft import Draft, Scope
from graphmir.graph.storage.format_and_lock import FORMAT, LOCK, MARKER, check_marker, read_state
from graphmir.graph.storage.node_steps import IS_BARE
from graphmir.graph.storage.plan import Plan
from graphmir.graph.storage.steps import EDGES_A_BATCH, HEAP_A_STATEMENT, HEAP_AN_EDGE, Step, slices
from graphmir.graph.storage.whole_reads import read_as_it_is
from graphmir.graph.waiting import announced
from graphmir.model.errors import DatabaseError
from graphmir.model.progress import log, progress

# Is given the user's properties on edges that are about to go.
Rescue = Callable[[list[dict[str, Any]]], None]

_LANES = ("lane 1", "lane 2")
_EMPTY = "{}"
# Neo4j lets all transactions together have 70% of its heap.
_SHARE_FOR_ONE_TRANSACTION = 0.6
_SHARE_FOR_A_BATCH = 0.1
_WILL_FINISH = "The write was cut short, and the next graphmir command will finish it."


class Writer:
    """Takes the write lock in `transaction`, and has it until that ends."""

    def __init__(
        self, connection: Connection, transaction: neo4j.Transaction, heap: int, rescue: Rescue
    ) -> None:
        self.read = partial(read_as_it_is, connection)
        self._connection, self._transaction, self._heap, self._rescue = connection, transaction, heap, rescue
        self._transaction_in_use = Lock()
        self._free_lanes: SimpleQueue[str] = SimpleQueue()
        with announced("Waiting for another write to the graph to end."):
            transaction.run(LOCK, names=["lock"]).consume()
            # The last batches of a writer that died can outlive its lock.
            connection.transact(lambda work: work.run(LOCK, names=list(_LANES)).consume(), write=True)
        for lane in _LANES:
            self._free_lanes.put(lane)
        check_marker(self.read)

    def recover(self) -> None:
        """Finish or undo the write that a journal shows, if there is one."""
        if (text := read_state(self.read).journal) is None:
            return
        if journal := json.loads(text):
            log.warning("An earlier write was cut short. Finishing it.")
            before = Shelf(self.read, set_aside=journal["owners"])
            with progress("Comparing"):
                plan = Plan(self.read, before, Shelf(self.read), Scope(**journal["scope"]))
            self._rescue(plan.doomed)
            self._finish(plan.steps)
        else:
            self._clear()

    def commit(self, draft: Draft, plan: Plan, in_batches: bool = False) -> None:
        """Store the draft's tables and take the plan's steps."""
        owners, packed = list(draft.shelf.held), Packed(draft.shelf.held)
        steps = [*plan.steps, blobs.dropping(self.read, owners), packed.storing()]
        if not (owners or plan.steps):
            return
        self._rescue(plan.doomed)
        if (
            not in_batches
            and sum(step.costs.sum() for step in steps) <= self._heap * _SHARE_FOR_ONE_TRANSACTION
        ):
            for step in steps:
                self._in_one_transaction(step)
            _make_final(self._transaction, draft, None)
            return

        def swap(transaction: neo4j.Transaction) -> None:
            blobs.swap_in(transaction, owners)
            _make_final(transaction, draft, json.dumps({"owners": owners, "scope": asdict(draft.scope)}))
            for label, names in (("Source", draft.scope.sources), ("Run", draft.scope.runs)):
                cypher = f"UNWIND $names AS name MERGE (n:{label} {{name: name}}) SET n.writing = true"
                transaction.run(cypher, names=names).consume()

        self._set_journal(_EMPTY)
        self._in_batches(packed.storing(blobs.STAGED))
        del packed, steps
        self._batch(swap)
        self._finish(plan.steps)

    def _finish(self, steps: list[Step]) -> None:
        def lower_flags(transaction: neo4j.Transaction) -> None:
            transaction.run(
                "MATCH (n:Source|Run) WHERE n.writing IS NOT NULL REMOVE n.writing "
                f"WITH n WHERE {IS_BARE} DELETE n",
                key=1,
            ).consume()
            transaction.run(f"{MARKER} SET marker.journal = $journal", journal=_EMPTY).consume()

        with _past_return():
            for step in steps:
                self._in_batches(step)
            self._batch(lower_flags)
            self._clear()

    def _clear(self) -> None:
        self._in_batches(blobs.dropping(self.read, []))
        self._set_journal(None)

    def _set_journal(self, journal: str | None) -> None:
        self._batch(
            lambda work: work.run(f"{MARKER} SET marker.journal = $journal", journal=journal).consume()
        )

    def _in_one_transaction(self, step: Step) -> None:
        with progress(step.title, len(step.costs)) as advance:
            for rows in slices(step.costs, HEAP_A_STATEMENT):
                step.write(self._transaction, rows)
                advance(rows.stop - rows.start)

    def _in_batches(self, step: Step) -> None:
        def write(rows: slice) -> int:
            self._batch(lambda work: step.write(work, rows))
            return rows.stop - rows.start

        most = min(EDGES_A_BATCH * HEAP_AN_EDGE, int(self._heap * _SHARE_FOR_A_BATCH))
        threads = ThreadPoolExecutor(len(_LANES) if step.parallel else 1)
        try:
            with progress(step.title, len(step.costs)) as advance:
                for count in threads.map(write, slices(step.costs, most)):
                    advance(count)
        finally:
            threads.shutdown(cancel_futures=True)

    def _batch(self, work: Callable[[neo4j.Transaction], object]) -> None:
        """One transaction in a lane. Whoever takes the write lock next waits for the lanes.

        So a batch that has its lane, and then still finds the lock ours, cannot overlap another writer.
        """

        def in_lane(transaction: neo4j.Transaction) -> None:
            transaction.run(LOCK, names=[lane]).consume()
            self._check_lock()
            work(transaction)

        lane = self._free_lanes.get()
        try:
            self._connection.transact(in_lane, write=True)
        finally:
            self._free_lanes.put(lane)

    def _check_lock(self) -> None:
        with self._transaction_in_use:
            try:
                self._transaction.run("RETURN 1").consume()
            except (neo4j.exceptions.Neo4jError, neo4j.exceptions.DriverError) as error:
                raise DatabaseError("Neo4j ended the transaction that held the write lock.") from error


def _make_final(transaction: neo4j.Transaction, draft: Draft, journal: str | None) -> None:
    for statement in draft.statements:
        transaction.run(statement).consume()
    transaction.run(
        f"{MARKER} SET marker.format = {FORMAT}, marker.revision = marker.revision + $loads, "
        "marker.writes = coalesce(marker.writes, 0) + 1, "
        "marker.digests = $digests, marker.journal = $journal",
        loads=int(draft.is_load),
        digests=json.dumps(draft.digests, sort_keys=True),
        journal=journal,
    ).consume()


@contextmanager
def _past_return() -> Iterator[None]:
    """Tell the user that a write which stops now is not lost."""
    try:
        yield
    except DatabaseError as error:
        raise type(error)(f"{error} {_WILL_FINISH}") from error
    except KeyboardInterrupt:
        log.warning(_WILL_FINISH)
        raise
