"""The stored `networks` run that follow-up analyses build on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from graphmir.analytics.parallel import parallel_map
from graphmir.model import advice
from graphmir.model.cohort import Groups
from graphmir.model.errors import AnalysisError
from graphmir.model.progress import log
from graphmir.model.results import Run
from graphmir.model.schema import among
from graphmir.workflows.cohorts.contrast import in_tissue_words, key_of
from graphmir.workflows.cohorts.network_run import DEFAULTS, analyse, conclude_networks
from graphmir.workflows.cohorts.preparation import prepared
from graphmir.workflows.cohorts.settings import Settings
from graphmir.workflows.core.inputs import Inputs
from graphmir.workflows.core.runs import current_record
from graphmir.workflows.core.session import Session


@dataclass(frozen=True, eq=False)
class NetworksResult:
    """A stored `networks` run. Its tables also have each miRNA's `node` and `mature` name."""

    settings: Settings
    threshold: float
    only_significant: bool
    edges: pd.DataFrame
    mirnas: pd.DataFrame
    pairs: pd.DataFrame

    @classmethod
    def of(cls, run: Run) -> Self:
        given = run.parameters
        tables = [in_tissue_words(run.tables[name]) for name in ("edges", "mirnas", "pairs")]
        return cls(Settings.of(given), given["threshold"] or np.inf, "only_significant" in given, *tables)

    @property
    def has_scores(self) -> bool:
        """Whether its samples were set against a baseline."""
        return bool(self.pairs["score"].notna().any())

    def require_scores(self, cohort: str) -> None:
        """Refuse networks that had no baseline."""
        if not self.has_scores:
            raise AnalysisError(
                f"The networks of {cohort} have no baseline, and so no rewired pairs. That needs eight "
                f"baseline samples. {advice.NAME_GROUPS} {advice.BORROW_NORMALS}"
            )

    @property
    def measured_pairs(self) -> pd.DataFrame:
        """`pairs`, less those of genes that may not have been measured.

        Files of significant pairs vouch only for the genes that they name. The rest would seem unperturbed.
        """
        if not self.only_significant:
            return self.pairs
        return self.pairs[among(self.pairs["gene"], self.pairs.loc[self.pairs["score"] > 0, "gene"])]


def stored_networks(session: Session, inputs: Inputs, cohort: str, groups: Groups) -> NetworksResult:
    """The cohort's stored `networks` run, computed with the defaults and saved if there is none."""
    store_missing_networks(session, {cohort: groups})
    run = inputs.run(key_of("networks", cohort, groups))
    inputs.check()
    assert run is not None
    return NetworksResult.of(run)


def store_missing_networks(session: Session, cohorts: dict[str, Groups]) -> None:
    """Give each cohort a run of this release, with the options of an older one or else the defaults."""
    missing = []
    for name, groups in cohorts.items():
        key = key_of("networks", name, groups)
        if current_record(session, key) is None:
            log.info("Cohort %s has no current networks, so they are computed first.", name)
            inputs = session.inputs()
            older = session.store.runs().get(key.name)
            given = older.parameters if older else Settings(groups).parameters
            parameters = {option: given.get(option, default) for option, default in DEFAULTS.items()}
            missing.append((inputs, (prepared(inputs, name, Settings.of(parameters)), parameters)))
    tasks = [task for _, task in missing]
    # A lone cohort stays here, so that its shuffles are what is spread over the cores.
    results = parallel_map(analyse, tasks, "Cohorts") if len(tasks) > 1 else map(analyse, tasks)
    for (inputs, task), found in zip(missing, results, strict=True):
        conclude_networks(session, inputs, *task, found)
