"""Each cohort command with `--group`, on a column that means nothing.

python -m benchmarks.studies.random_groups $GRAPHMIR_DATA [STUDY...]

BRCA72's tumours are put in two random groups, with the run's number as the seed.
"""

import logging
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.cohorts import session_of
from benchmarks.real_cohorts import permuted_mirnas, real_dataset
from graphmir.analytics.multiple_testing import FDR
from graphmir.model.cohort import Cohort
from graphmir.model.dataset import Dataset
from graphmir.workflows.cohorts.biomarkers import biomarkers
from graphmir.workflows.cohorts.candidates import candidates
from graphmir.workflows.cohorts.compare import compare
from graphmir.workflows.cohorts.differential import differential
from graphmir.workflows.cohorts.enrich import enrich
from graphmir.workflows.cohorts.networks import networks
from graphmir.workflows.cohorts.outcomes import outcomes
from graphmir.workflows.cohorts.reference import reference
from graphmir.workflows.cohorts.repression import repression
from graphmir.workflows.cohorts.sample import sample
from graphmir.workflows.cohorts.sponges import sponges
from graphmir.workflows.core.session import Session

RUNS, SLOW_RUNS = 200, 40
GROUPS = {"group": "arm", "baseline": "A", "case": "B"}
Calls = dict[str, float]


def in_random_groups(cohort: Cohort, seed: int, baselines: int = 24) -> Cohort:
    """So many samples are in arm A, and the rest in B."""
    place = np.random.default_rng(seed).permutation(len(cohort.samples))
    return replace(cohort, samples=cohort.samples.assign(arm=np.where(place < baselines, "A", "B")))


def holding(dataset: Dataset, *cohorts: Cohort) -> Session:
    """With the conserved targets, which are few enough to run hundreds of times, and the gene sets."""
    targets = dataset.targets[dataset.targets["source"].isin(["targetscan", "lncrna"])]
    return session_of(*cohorts, targets=targets, memberships=dataset.memberships)


def has_call(rates: pd.Series) -> bool:
    return bool((rates < FDR).any())


def levels(dataset: Dataset, tumours: Cohort, seed: int) -> Calls:
    mirnas = replace(tumours, assays={"mirna": tumours.assays["mirna"]})
    session, name = session_of(in_random_groups(mirnas, seed)), tumours.name
    return {
        "differential": has_call(differential(session, name, **GROUPS)["fdr"]),
        "outcomes --by, on expression": has_call(outcomes(session, name, by="arm")["fdr"]),
    }


def disturbance(dataset: Dataset, tumours: Cohort, seed: int) -> Calls:
    """`reference` gives one p for each network, and no FDR."""
    table = reference(holding(dataset, in_random_groups(tumours, seed)), tumours.name, **GROUPS)
    return {f"reference, {row.network}": row.p < FDR for row in table.itertuples()}


def rewiring(dataset: Dataset, tumours: Cohort, seed: int) -> Calls:
    """`networks`, and what is built on it. Repression is real in any groups, and so is no false call here."""
    cohort, name = in_random_groups(tumours, seed), tumours.name
    # The outcome is another random split, of the patients that have a network.
    cohort.samples["response"] = in_random_groups(tumours, SLOW_RUNS + seed, 36).samples["arm"]
    session = holding(dataset, cohort)
    case = cohort.samples.query("arm == 'B'")["sample"].iloc[0]
    shortlist = candidates(session, name, top=0, **GROUPS)
    return {
        "networks, a basic edge": len(networks(session, name, show="edges", **GROUPS)) > 0,
        "networks, a dark miRNA": networks(session, name, **GROUPS)["dark"].any(),
        "candidates, decoupled or specific": shortlist["support"].isin(["decoupled", "specific"]).any(),
        "enrich": has_call(enrich(session, name, **GROUPS)["fdr"]),
        "outcomes --by, on activity": has_call(outcomes(session, name, by="response", **GROUPS)["fdr"]),
        "sample, share of pairs at 0.01": (sample(session, name, case, alpha=1, **GROUPS)["p"] < 0.01).mean(),
    }


def specificity(dataset: Dataset, tumours: Cohort, seed: int) -> Calls:
    """Two cohorts of 36 tumours, each with 12 as its baseline."""
    is_first = (in_random_groups(tumours, seed, 36).samples["arm"] == "A").to_numpy()
    halves = [
        in_random_groups(replace(tumours.take(members), name=name), seed, 12)
        for name, members in (("first", is_first), ("second", ~is_first))
    ]
    return {"compare": compare(holding(dataset, *halves), "first", "second", **GROUPS)["specific"].any()}


def regulation(dataset: Dataset, tumours: Cohort, seed: int) -> Calls:
    """These look within the groups and not between them, so the miRNAs' samples are permuted too."""
    permuted = permuted_mirnas(tumours, SLOW_RUNS + seed, within_tissue=False, together=True)
    session, name = holding(dataset, in_random_groups(permuted, seed)), tumours.name
    return {
        "repression": has_call(repression(session, name, **GROUPS)["fdr"]),
        "sponges": has_call(sponges(session, name, **GROUPS)["fdr"]),
    }


def classifiers(dataset: Dataset, tumours: Cohort, seed: int) -> Calls:
    session = holding(dataset, in_random_groups(tumours, seed, 36))
    table = biomarkers(session, tumours.name, folds=5, **GROUPS)
    ((name, record),) = session.store.runs().items()
    verdicts = [finding for finding in record.findings if "(edges)" in finding]
    assert verdicts, f"{name} compared no edges with nodes"
    return {
        "biomarkers, edges better or worse than nodes": any("as well as" not in one for one in verdicts),
        "biomarkers, mean AUC": table["auc"].mean(),
    }


STUDIES: dict[Callable[[Dataset, Cohort, int], Calls], int] = {
    levels: RUNS,
    disturbance: SLOW_RUNS,
    rewiring: SLOW_RUNS,
    specificity: SLOW_RUNS,
    regulation: SLOW_RUNS,
    classifiers: SLOW_RUNS,
}


def main(data: Path, chosen: list[str]) -> None:
    logging.disable(logging.WARNING)
    dataset = real_dataset(data)
    breast = dataset.cohorts["BRCA72"]
    tumours = breast.take(~breast.is_normal)
    for study, runs in STUDIES.items():
        if not chosen or study.__name__ in chosen:
            found = pd.DataFrame([study(dataset, tumours, seed) for seed in range(runs)])
            for title, column in found.items():
                is_call = column.dtype == bool
                print(f"{title}: {column.sum() if is_call else f'{column.mean():.4f}, the mean'} of {runs}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
