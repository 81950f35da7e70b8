"""`networks` and `sample`: the single-sample networks of Pian et al. (2018), and what they say of miRNAs."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from graphmir.analytics.dark_matter import DarkMatter, activity_table, dark_matter
from graphmir.analytics.differential import cohort_statistics
from graphmir.analytics.parallel import parallel_map
from graphmir.analytics.sample_networks import Networks
from graphmir.model.errors import InputError
from graphmir.model.progress import log
from graphmir.model.results import Run
from graphmir.workflows.inputs import Inputs
from graphmir.workflows.names import find_disease, find_sample
from graphmir.workflows.network_file import write_networks
from graphmir.workflows.network_run import DEFAULTS, KEEP, network_run
from graphmir.workflows.options import number_to_keep, one_of
from graphmir.workflows.output import whole_file
from graphmir.workflows.paired import Settings, cohort_with_reference, sample_networks
from graphmir.workflows.session import Session


def networks(
    session: Session,
    cohort: str,
    *,
    test: str = Settings.test,
    alpha: float = Settings.alpha,
    show: str = "activity",
    keep: int | str = KEEP,
    out: str | Path | None = None,
    reference: str | None = None,
    disease: str | None = None,
    evidence: str | None = None,
    source: str | Sequence[str] = (),
    shuffle: bool = True,
) -> pd.DataFrame:
    """Build each tumour's network and the basic networks, find dark-matter miRNAs, and store it all.

    `show` chooses what is returned: the "activity" of the active miRNAs, the basic networks' "edges", or all
    the "mirnas" or "pairs" tested. `test` is "calibrated" or the paper's "normal", at level `alpha`.
    The graph gets each tumour's `keep` strongest pairs (or "all"), and the Parquet file `out` every
    significant one. `reference` names a cohort whose normals to use. `disease` marks the miRNAs known for it.
    `evidence` ("strong", "weak" or "predicted") is the least that a target needs, and `source` names the
    loaded targets to use. Without `shuffle`, the paper's threshold of 0.4 stands unchecked.
    """
    one_of("show", show, ("activity", "edges", "mirnas", "pairs"))
    keep = number_to_keep(keep)
    if out is not None and Path(out).suffix != ".parquet":
        raise InputError(f"The networks are saved as Parquet, so {out} must end in .parquet.")
    inputs = session.inputs()
    settings = Settings(test, alpha, reference and inputs.cohort_name(reference), evidence, source)
    disease = find_disease(inputs, disease) if disease else None
    parameters = settings.parameters | {"keep": keep, "shuffle": shuffle}

    with ExitStack() as stack:
        scratch = stack.enter_context(whole_file(Path(out))) if out else None
        loaded = cohort_with_reference(inputs, cohort, settings)
        tumours = _announced(sample_networks(inputs, loaded, settings))
        found = dark_matter(tumours, cohort_statistics(loaded), shuffle=shuffle)
        run = network_run(session, inputs, tumours, found, parameters | {"disease": disease})
        written = write_networks(tumours, scratch) if scratch else 0
        session.save(run, inputs)
    for finding in run.findings:
        log.info("%s", finding)
    if out:
        log.info("Saved %s significant pairs in %s.", f"{written:,}", out)
    return run.tables[show].drop(columns=["node", "mature"])


def stored_networks(session: Session, inputs: Inputs, cohort: str) -> Run:
    """The cohort's stored `networks` run, computed with the defaults and saved if there is none.

    Its tables are `activity`, `edges`, `mirnas` and `pairs`, as `networks` shows them, with each miRNA's
    `node` and `mature` name.
    """
    name = inputs.cohort_name(cohort)
    store_missing_networks(session, [name])
    run = inputs.run(f"networks:{name}")
    inputs.check()
    assert run is not None
    return run


def store_missing_networks(session: Session, cohorts: Sequence[str]) -> None:
    """Give each of these loaded cohorts a `networks` run with the defaults, unless it has one."""
    missing = {name: session.inputs() for name in cohorts if f"networks:{name}" not in session.store.runs()}
    tasks = []
    for name, inputs in missing.items():
        log.info("Cohort %s has no stored networks, so they are computed first.", name)
        loaded = cohort_with_reference(inputs, name, Settings())
        tasks.append((_announced(sample_networks(inputs, loaded, Settings())), cohort_statistics(loaded)))
    # A lone cohort stays here, so that its shuffles are what is spread over the cores.
    results = parallel_map(_analyse, tasks, "Cohorts") if len(tasks) > 1 else map(_analyse, tasks)
    for inputs, (tumours, _), found in zip(missing.values(), tasks, results, strict=True):
        run = network_run(session, inputs, tumours, found, DEFAULTS)
        session.save(run, inputs)
        for finding in run.findings:
            log.info("%s", finding)


def _analyse(task: tuple[Networks, pd.DataFrame]) -> DarkMatter:
    return dark_matter(*task)


def sample(
    session: Session,
    cohort: str,
    sample: str,
    *,
    test: str = Settings.test,
    alpha: float = Settings.alpha,
    show: str = "pairs",
    reference: str | None = None,
    evidence: str | None = None,
    source: str | Sequence[str] = (),
) -> pd.DataFrame:
    """One sample's whole network, strongest pair first; with `show="mirnas"`, its most perturbed miRNAs.

    `alpha=1` gives every pair. A normal is scored against the other normals. The other arguments are those
    of `networks`. Nothing is stored.
    """
    one_of("show", show, ("pairs", "mirnas"))
    inputs = session.inputs()
    settings = Settings(test, alpha, reference, evidence, source)
    loaded = cohort_with_reference(inputs, cohort, settings)
    name = find_sample(loaded, sample)
    every = _announced(sample_networks(inputs, loaded, settings))
    network, count = every.network(pd.Index(every.samples["sample"]).get_loc(name))
    pairs = every.pairs.iloc[network["pair"]].reset_index(drop=True).join(network)

    mirnas = activity_table(
        every.pairs.assign(score=every.pairs.index.isin(network["pair"]).astype(float)), 1
    )
    mirnas = mirnas[mirnas["edges"] > 0].sort_values(
        "activity", ascending=False, kind="stable", ignore_index=True
    )
    log.info("%s of %s pairs have p <= %g in %s.", f"{count:,}", f"{len(every.pairs):,}", alpha, name)
    if count and alpha < 1:
        log.info("Its most perturbed miRNAs: %s.", ", ".join(mirnas["mirna"].unique()[:5]))
    if show == "mirnas":
        return mirnas[["mirna", "network", "activity", "edges", "tested"]]
    return pairs[["mirna", "gene", "delta", "z", "p", "network", "evidence"]]


def _announced(tumours: Networks) -> Networks:
    for note in tumours.notes:
        log.info("%s", note)
    return tumours
