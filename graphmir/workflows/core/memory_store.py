"""The store behind `--no-db`: the same tables as the graph, for the life of the process."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import RLock

import pandas as pd

from graphmir.model.cohort import Cohort
from graphmir.model.dataset import Dataset
from graphmir.model.results import Run, RunRecord
from graphmir.model.source import Source, SourceRecord
from graphmir.model.store import Change, Difference, Digests, Result


class MemoryStore:
    """A `Store` without a database. It may start from a `dataset` that the caller built."""

    def __init__(self, dataset: Dataset | None = None) -> None:
        self._lock = RLock()
        self._revision = 0
        self._given = [dataset] if dataset else []
        self._sources: dict[str, Source] = {}
        self._records: dict[str, SourceRecord] = {}
        self._skipped: dict[str, pd.DataFrame] = {}
        self._parts: dict[str, Dataset] = {}
        self._digests: Digests = {}
        self._runs: dict[str, tuple[Run, RunRecord]] = {}
        self._merged: Dataset | None = None

    @property
    def dataset(self) -> Dataset:
        """Everything that is loaded."""
        if self._merged is None:
            self._merged = Dataset.merge(self._every_part)
        return self._merged

    @property
    def _every_part(self) -> list[Dataset]:
        return [*self._given, *(self._parts[name] for name in sorted(self._parts))]

    def revision(self) -> int:
        return self._revision

    def sources(self) -> dict[str, SourceRecord]:
        return dict(sorted(self._records.items()))

    def source(self, name: str) -> Source:
        return self._sources[name]

    def skipped(self, name: str) -> pd.DataFrame:
        return self._skipped[name]

    def digests(self) -> Digests:
        return dict(self._digests)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        table = getattr(self.dataset, name)
        return table[list(columns or table.columns)]

    def part_table(self, part: str, name: str) -> pd.DataFrame:
        return self._parts[part].tables[name]

    def cohort_names(self) -> list[str]:
        return sorted(name for part in self._every_part for name in part.cohorts)

    def cohort(self, name: str) -> Cohort:
        return next(part.cohorts[name] for part in self._every_part if name in part.cohorts)

    def samples(self, cohort: str) -> pd.DataFrame:
        return self.cohort(cohort).samples

    def runs(self) -> dict[str, RunRecord]:
        return {name: self._runs[name][1] for name in sorted(self._runs)}

    def run(self, name: str) -> Run:
        return self._runs[name][0]

    def write(self, work: Callable[[], Result]) -> Result:
        with self._lock:
            return work()

    def apply(self, change: Change) -> None:
        for held in (self._sources, self._records, self._skipped, self._parts):
            for name in change.removed:
                held.pop(name, None)
        self._sources |= {source.name: source for source in change.added}
        self._records |= {record.name: record for record in change.records}
        self._skipped |= change.skipped
        self._parts |= change.parts
        self._digests = change.digests
        self._merged = None
        self._revision += 1

    def put_run(self, run: Run, record: RunRecord, sources: Sequence[str]) -> None:
        self._runs[run.name] = replace(run, edges={}), record

    def drop_run(self, name: str) -> None:
        self._runs.pop(name, None)

    def properties_at_stake(self, work: Callable[[], object]) -> list[str]:
        """There are no edges for a user to write on."""
        return []

    def repair(self, sources: Sequence[str] | None = None, dry_run: bool = False) -> list[Difference]:
        """Nothing but graphmir can reach these tables, so they never differ."""
        return []
