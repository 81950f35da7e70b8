"""A study's loads into an empty graph: read while Neo4j starts, and written together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import methodcaller

from graphmir.graph.connection import external_address
from graphmir.graph.server.managed import ManagedServer
from graphmir.model.errors import AnalysisError, DatabaseError, InputError
from graphmir.model.progress import log, progress
from graphmir.model.results import Run, RunRecord
from graphmir.model.store import Change, Store
from graphmir.workflows.core.memory_store import MemoryStore
from graphmir.workflows.core.session import Session


class _Recorder(MemoryStore):
    """Keeps its `changes`, to make them again in another store."""

    def __init__(self) -> None:
        super().__init__()
        self.changes: list[Callable[[Store], None]] = []

    def apply(self, change: Change) -> None:
        super().apply(change)
        self.changes.append(methodcaller("apply", change))

    def put_run(self, run: Run, record: RunRecord, sources: Sequence[str]) -> None:
        super().put_run(run, record, sources)
        self.changes.append(methodcaller("put_run", run, record, sources))

    def drop_run(self, name: str) -> None:
        super().drop_run(name)
        self.changes.append(methodcaller("drop_run", name))


@contextmanager
def loading_together(session: Session) -> Iterator[Session]:
    """Yield the session to load into. If a load fails, those before it are kept, as in any other graph."""
    if not session.has_database or not _is_empty(session):
        yield session
        return
    recorder = _Recorder()
    try:
        yield Session(session.folder, store=recorder, results=session.results, figures=session.figures)
    except (InputError, AnalysisError, OSError):
        _write(recorder.changes, session.store)
        raise
    _write(recorder.changes, session.store)


def _is_empty(session: Session) -> bool:
    """A server that has never run is launched, and not waited for."""
    server = ManagedServer(session.folder)
    if external_address() or server.data.has_graph:
        return not session.store.sources()
    server.launch_ahead()
    return True


def _write(changes: list[Callable[[Store], None]], store: Store) -> None:
    def work() -> None:
        if store.sources():
            raise DatabaseError(
                "Another command loaded into this graph while the study read its files. "
                "Nothing of the study was written. Run it again."
            )
        for change in changes:
            change(store)

    if changes:
        log.info("Writing the loads to the graph.")
        with progress("Writing the loads"):
            store.write(work)
        changes.clear()
