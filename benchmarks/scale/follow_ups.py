"""The other cohort analyses at the dark-matter paper's size, and with ten times its tumours."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.cohorts import gene_sets, paper_size, session_of
from graphmir.workflows.cohorts.biomarkers import biomarkers
from graphmir.workflows.cohorts.candidates import candidates
from graphmir.workflows.cohorts.compare import compare
from graphmir.workflows.cohorts.differential import differential
from graphmir.workflows.cohorts.enrich import enrich
from graphmir.workflows.cohorts.outcomes import outcomes
from graphmir.workflows.cohorts.quality import quality
from graphmir.workflows.cohorts.reference import reference
from graphmir.workflows.cohorts.repression import repression
from graphmir.workflows.cohorts.sponges import sponges


def _job(workflow: Callable[..., object], factor: int, scratch: Path) -> Callable[[], object]:
    cohort, targets = paper_size(755 * factor)
    random, size = np.random.default_rng(0), len(cohort.samples)
    samples = cohort.samples.assign(
        days=random.exponential(900, size).round(), died=random.random(size).round()
    )
    memberships = gene_sets(cohort.assays["mrna"].labels).assign(source="simulated")
    session = session_of(replace(cohort, samples=samples), targets=targets, memberships=memberships)
    return partial(workflow, session, cohort.name)


def _compare(factor: int, scratch: Path) -> Callable[[], object]:
    """Its samples are split between two cohorts."""
    cohort, targets = paper_size(755 * factor)
    is_odd = np.arange(len(cohort.samples)) % 2 == 1
    halves = replace(cohort.take(is_odd), name="ODD"), replace(cohort.take(~is_odd), name="EVEN")
    return partial(compare, session_of(*halves, targets=targets), "ODD", "EVEN")


JOBS = {
    "quality": partial(_job, quality),
    "differential": partial(_job, differential),
    "repression": partial(_job, repression),
    "sponges": partial(_job, sponges),
    "reference": partial(_job, reference),
    "candidates": partial(_job, candidates),
    "enrich": partial(_job, enrich),
    "compare": _compare,
    "biomarkers": partial(_job, biomarkers),
    "outcomes --survival": partial(_job, partial(outcomes, survival=("days", "died"))),
}
