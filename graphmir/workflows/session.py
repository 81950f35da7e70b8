"""A workspace in use: where inputs come from, and where results and figures go."""

import os
import re
import zlib
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

import platformdirs

from graphmir.model.errors import DatabaseError
from graphmir.model.progress import log
from graphmir.model.version import __version__

if TYPE_CHECKING:
    from graphmir.graph.connection import Connection
    from graphmir.model.results import Picture, Run, RunRecord
    from graphmir.model.source import SourceRecord
    from graphmir.model.store import Store
    from graphmir.workflows.inputs import Inputs


def workspace_folder(given: str | Path | None = None) -> Path:
    """The folder given, else `GRAPHMIR_WORKSPACE`, else this user's own."""
    chosen = given or os.environ.get("GRAPHMIR_WORKSPACE")
    return Path(chosen or platformdirs.user_data_path("graphmir") / "workspace").expanduser().resolve()


def file_stem(name: str) -> str:
    """`name` as one harmless part of a path. A long one is cut, and told from its like by a checksum."""
    stem = re.sub(r"[^\w+-]+", "_", name).strip("_") or "_"
    return stem if len(stem.encode()) <= 200 else f"{stem[:50]}_{zlib.crc32(name.encode()):08x}"


def need_of(source: "SourceRecord") -> str:
    """The entry of a run's `needs` that this source answers to."""
    return f"cohort:{source.name}" if source.kind in ("cohort", "networks") else source.kind


class Session:
    """Connects on first use, so that work that needs no graph starts no server.

    Figures go under `results`, one folder a run. Workflows draw none when `figures` is false.
    """

    def __init__(
        self,
        workspace: str | Path | None = None,
        *,
        store: "Store | None" = None,
        results: str | Path | None = None,
        figures: bool = True,
    ) -> None:
        self.folder = workspace_folder(workspace)
        self.results = Path(results) if results else self.folder / "results"
        self.figures = figures
        self.has_database = store is None
        self._store = store
        self._connection: Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The server keeps running."""
        if self._connection:
            self._connection.close()
            self._connection = self._store = None

    @property
    def connection(self) -> "Connection":
        """The server that `NEO4J_URI` names, else the workspace's own, started if need be."""
        if not self.has_database:
            raise DatabaseError("This needs Neo4j, and the workspace was opened without a database.")
        if self._connection is None:
            from graphmir.graph.connection import connect

            self._connection = connect(self.folder)
        return self._connection

    @property
    def store(self) -> "Store":
        """Where the loaded data and the results are kept."""
        if self._store is None:
            from graphmir.graph.store import GraphStore

            self._store = GraphStore(self.connection)
        return self._store

    def inputs(self) -> "Inputs":
        """Begin an analysis."""
        from graphmir.workflows.inputs import Inputs

        return Inputs(self.store)

    def save(self, run: "Run", inputs: "Inputs") -> None:
        """Store `run` in one transaction, unless its inputs have changed; then write out its pictures."""
        from graphmir.model.results import RunRecord

        now = datetime.now(UTC).isoformat()
        needs = sorted(inputs.needs - {f"run:{run.name}"})
        record = RunRecord(run.name, run.command, run.parameters, run.findings, needs, __version__, now)

        def replace() -> list[RunRecord]:
            inputs.check()
            outdated = self.drop_runs({f"run:{run.name}"})
            used = [name for name, source in self.store.sources().items() if need_of(source) in needs]
            self.store.put_run(run, record, used)
            return outdated

        self.announce_dropped(self.store.write(replace))
        self.write_pictures(run.name, run.pictures)

    def drop_runs(self, changed: set[str]) -> list["RunRecord"]:
        """Inside a write, delete the runs that needed any of `changed`, and return them."""
        outdated = [record for record in self.store.runs().values() if changed.intersection(record.needs)]
        for record in outdated:
            self.store.drop_run(record.name)
        return outdated

    @staticmethod
    def announce_dropped(outdated: Iterable["RunRecord"]) -> None:
        """Tell the user which results went, and how to get them back."""
        for record in sorted(outdated, key=lambda record: record.time):
            log.warning("Deleted the outdated result %s. Recompute it: %s", record.name, record.command)

    def write_pictures(self, name: str, pictures: "list[Picture]") -> None:
        """Save each picture as PNG and SVG in the results folder `name`, in place of the earlier ones."""
        if not pictures:
            return
        folder = self.results / file_stem(name)
        folder.mkdir(parents=True, exist_ok=True)
        # A figure that only an earlier run drew would pass for this one's.
        listing = folder / ".figures"
        for stem in listing.read_text("utf-8").split() if listing.exists() else []:
            for ending in ("png", "svg"):
                (folder / f"{file_stem(stem)}.{ending}").unlink(missing_ok=True)
        listing.write_text("\n".join(file_stem(picture.name) for picture in pictures), "utf-8")
        for picture in pictures:
            (folder / f"{file_stem(picture.name)}.png").write_bytes(picture.png)
            (folder / f"{file_stem(picture.name)}.svg").write_bytes(picture.svg)
        log.info("Figures (PNG and SVG) in %s: %s", folder, ", ".join(picture.name for picture in pictures))
