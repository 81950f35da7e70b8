"""Networks at the paper's size, and with 7,550 tumours."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.cohorts import paper_size, session_of
from graphmir.analytics.networks.delta_pcc import Reference
from graphmir.analytics.networks.pairs import pair_cohort
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.workflows.cohorts.networks import networks

_TUMOURS = 755


def _scores(factor: int, scratch: Path) -> Callable[[], object]:
    cohort = pair_cohort(*paper_size(_TUMOURS * factor))
    return lambda: Reference.fit(cohort.values, *cohort.ends, cohort.is_normal).scores(
        ~cohort.is_normal, EdgeTest().cutoff(int(cohort.is_normal.sum()))
    )


def _networks(factor: int, scratch: Path, **options: Any) -> Callable[[], object]:
    cohort, targets = paper_size(_TUMOURS * factor)
    session = session_of(cohort, targets=targets)
    return lambda: networks(session, cohort.name, **options)


def _networks_saved(factor: int, scratch: Path) -> Callable[[], object]:
    """The file takes about 1 GB for each 755 tumours."""
    return _networks(factor, scratch, out=scratch / "networks.parquet")


JOBS = {
    "ΔPCC scores": _scores,
    "networks": _networks,
    "networks --out": _networks_saved,
    "networks --method lioness": partial(_networks, method="lioness"),
}
