"""How a session reaches its graph, and finds it whole and of today's format."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from graphmir.graph.connection import Connection, connect
from graphmir.graph.storage.whole_reads import keep_reads_whole

if TYPE_CHECKING:
    from graphmir.graph.storage.store import GraphStore


def open_connection(workspace: Path) -> Connection:
    """Connect to the workspace's graph, finish any write that was cut short, and migrate an older format."""
    connection = connect(workspace)

    def settle() -> None:
        from graphmir.workflows.upkeep.migration import upgrade_sources

        store = open_store(connection, workspace)
        store.settle(partial(upgrade_sources, store))

    try:
        keep_reads_whole(connection, settle)
    except BaseException:
        connection.close()
        raise
    return connection


def open_store(connection: Connection, workspace: Path) -> "GraphStore":
    """The store on that connection."""
    from graphmir.graph.server.managed import ManagedServer
    from graphmir.graph.storage.checks import Checks
    from graphmir.graph.storage.store import GraphStore
    from graphmir.workflows.upkeep.rescue import save_properties

    checks = Checks(
        connection, ManagedServer(workspace).checks_file if connection.address.browser_url else None
    )
    return GraphStore(connection, partial(save_properties, workspace / "removed"), checks)
