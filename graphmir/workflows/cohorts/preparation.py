"""A cohort and its targets, pulled and made ready in the one way that every analysis shares."""

from dataclasses import dataclass, replace

import pandas as pd

from graphmir.analytics.expression.batches import batch_codes
from graphmir.analytics.expression.contrasts import contrasted
from graphmir.analytics.expression.normalisation import normalised
from graphmir.analytics.expression.screening import Screened, screened
from graphmir.analytics.networks.borrowing import borrow_normals
from graphmir.analytics.networks.delta_pcc import FEWEST_NORMALS
from graphmir.analytics.networks.methods import build_networks
from graphmir.analytics.networks.methods.loaded import LoadedNetworks
from graphmir.analytics.networks.pairs import TARGET_COLUMNS
from graphmir.analytics.networks.sample_networks import Networks
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.model.cohort import Cohort, paired_patients
from graphmir.model.errors import AnalysisError, InputError
from graphmir.model.schema import among
from graphmir.workflows.cohorts.settings import Settings
from graphmir.workflows.core.inputs import Inputs
from graphmir.workflows.core.targets import targets_of


@dataclass(frozen=True, eq=False)
class Prepared:
    """`own` is the cohort by itself, and `screened` the one that the `networks` were built on.

    They differ when a `lender` gave the normals.
    """

    own: Screened
    screened: Screened
    lender: Cohort | None
    targets: pd.DataFrame
    networks: Networks


def screened_cohort(inputs: Inputs, name: str, settings: Settings) -> Screened:
    """The samples of the settings' two groups, screened and normalised."""
    cohort, notes = contrasted(inputs.cohort(name), settings.groups)
    ready = screened(cohort, normalise=settings.normalise, keep_flagged=settings.keep_flagged)
    samples, is_baseline = ready.cohort.samples, ready.cohort.is_normal
    inputs.prepared[cohort.name] = {
        "groups": list(ready.cohort.groups),
        "baselines": int(is_baseline.sum()),
        "cases": int((~is_baseline).sum()),
        "paired": paired_patients(samples),
        "mislabelled": len(cohort.samples) - len(samples),
        "batches": int(batch_codes(samples).max(initial=0)) + 1,
        "scales": {assay: one.scale for assay, one in cohort.assays.items()},
        "tmm": ready.rescaled,
    }
    return replace(ready, findings=[*notes, *ready.findings])


def prepared(inputs: Inputs, name: str, settings: Settings) -> Prepared:
    """The samples' networks under `settings`, whether computed or loaded."""
    own = ready = screened_cohort(inputs, name, settings)
    if own.cohort.is_normal.all():
        raise AnalysisError(f"Cohort {name} has no tumour, so it can only serve as a `--reference`.")
    lender = None
    if settings.reference and inputs.cohort_name(settings.reference) != name:
        lent = screened_cohort(inputs, settings.reference, settings)
        lender = lent.cohort
        both = borrow_normals(own.cohort, lent.cohort)
        doubtful = [f"{lender.name}:{sample}" for sample in lent.doubtful]
        ready = Screened(normalised(both) if settings.normalise else both, doubtful, lent.findings)
    test = EdgeTest(settings.test, settings.alpha)
    if ready.cohort.networks:
        return Prepared(own, ready, lender, *_loaded_networks(inputs, ready.cohort, settings, test))
    targets = chosen_targets(inputs, settings)
    method = settings.method or ("ssn" if ready.cohort.is_normal.sum() >= FEWEST_NORMALS else "lioness")
    inputs.prepared[own.cohort.name]["networks"] = method
    return Prepared(own, ready, lender, targets, build_networks(method, ready.cohort, targets, test))


def _loaded_networks(
    inputs: Inputs, cohort: Cohort, settings: Settings, test: EdgeTest
) -> tuple[pd.DataFrame, Networks]:
    if settings.method or not settings.groups.is_tissue:
        raise InputError(f"The networks of {cohort.name} were loaded, so --method and --group do not apply.")
    only_targets = bool(settings.evidence or settings.source)
    targets = chosen_targets(inputs, settings, required=only_targets)
    genes = inputs.table("genes", ["name", "kind"])
    is_long = among(targets["gene"], genes.loc[genes["kind"] == "lncrna", "name"])
    targets = targets.assign(network=is_long.map({False: "mrna", True: "lncrna"}).astype("str"))
    return targets, LoadedNetworks(cohort, targets, test, only_targets=only_targets)


def chosen_targets(inputs: Inputs, settings: Settings, *, required: bool = True) -> pd.DataFrame:
    """The loaded targets from the chosen sources, with at least the chosen evidence."""
    columns = [*TARGET_COLUMNS, "score"]
    return targets_of(inputs, columns, settings.evidence, settings.source, required=required)
