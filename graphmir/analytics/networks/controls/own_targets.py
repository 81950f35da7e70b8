"""Whether a miRNA's activity or decoupling says anything about its own targets.

A miRNA passes only if it beats random genes, still does so without the normals that are outliers, and loses
the effect when its own values are permuted within each tissue. Its p-value is the worst of the three.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from graphmir.analytics.arrays import Floats, Indices
from graphmir.analytics.multiple_testing import FDR, false_discovery_rates
from graphmir.analytics.networks.controls.decoupling import counted_p, decoupling, excess_loss
from graphmir.analytics.networks.controls.random_targets import TargetSets
from graphmir.analytics.networks.delta_pcc import FEWEST_NORMALS
from graphmir.analytics.networks.pairs import PairedCohort
from graphmir.analytics.networks.sample_networks import Networks
from graphmir.analytics.parallel import parallel_map

# A correlation among tumours needs as many of them as one among normals does.
FEWEST_TUMOURS = FEWEST_NORMALS
# Beating all of these is a p-value of 0.05.
_PERMUTATIONS = 19


def control_table(networks: Networks, threshold: float, doubtful: Collection[str]) -> pd.DataFrame:
    """By `mirna`: `activity_p`, and with enough tumours `decoupling` and `decoupling_p`."""
    tests = [_activity, _decoupling] if len(networks.tumours) >= FEWEST_TUMOURS else [_activity]
    trusted = np.flatnonzero(~networks.samples["sample"].isin(doubtful))
    # Too few normals without them: then nothing can be confirmed or refuted.
    if networks.cohort.is_normal[trusted].sum() < FEWEST_NORMALS:
        trusted = np.arange(len(networks.samples))
    work = partial(_call, networks, threshold, trusted)
    return pd.concat(parallel_map(work, tests, "Comparing with random targets"), axis=1)


def activity_p(
    networks: Networks, sets: TargetSets, threshold: float, columns: Indices, tests: int = 0
) -> Floats:
    """The chance of as much activity with random targets, in the samples `columns`."""
    is_normal = networks.cohort.is_normal[columns]

    def kept_scores(first: Indices, second: Indices) -> Floats:
        by_gene = np.argsort(second, kind="stable")
        scores = np.empty(len(first))
        counts = networks.recount(columns[is_normal], columns[~is_normal], (first[by_gene], second[by_gene]))
        scores[by_gene] = counts / np.count_nonzero(~is_normal)
        return np.where(scores >= threshold, scores, 0)

    kept = kept_scores(sets.mirnas[sets.owner], sets.genes)
    panel = np.zeros((len(sets.mirnas), len(sets.panel)))
    active = np.unique(sets.owner[kept > 0])
    with_panel = kept_scores(
        np.tile(sets.mirnas[active], len(sets.panel)), np.repeat(sets.panel, len(active))
    )
    panel[active] = with_panel.reshape(len(sets.panel), -1).T
    return sets.p_values(kept, panel, times_kept=True, tests=tests)


def _call(
    networks: Networks, threshold: float, trusted: Indices, test: Callable[..., pd.DataFrame]
) -> pd.DataFrame:
    return test(networks, threshold, trusted)


def _activity(networks: Networks, threshold: float, trusted: Indices) -> pd.DataFrame:
    sets = TargetSets.of(networks.cohort, by_shift=True)
    test = partial(activity_p, networks, threshold=threshold, tests=len(sets.mirnas))

    def activity(cohort: PairedCohort, copies: TargetSets) -> Floats:
        scores = networks.rebuilt(cohort).tally()[0][copies.pairs] / len(networks.tumours)
        kept = scores >= threshold
        return np.multiply(
            np.bincount(copies.owner, scores * kept), np.bincount(copies.owner, kept), dtype=float
        )

    p = test(sets, columns=np.arange(len(networks.samples)))
    p = _confirmed(networks.cohort, sets, p, trusted, lambda some: test(some, columns=trusted), activity)
    return pd.DataFrame({"activity_p": p}, networks.cohort.molecules["label"].array[sets.mirnas])


def _decoupling(networks: Networks, threshold: float, trusted: Indices) -> pd.DataFrame:
    cohort, sets = networks.cohort, TargetSets.of(networks.cohort)
    found, tests = decoupling(cohort, sets), len(sets.mirnas)
    p = _confirmed(
        cohort,
        sets,
        found.p(tests),
        trusted,
        lambda some: decoupling(cohort, some, trusted).p(tests),
        excess_loss,
    )
    if (passed := false_discovery_rates(p) < FDR).any():
        p[passed] = np.maximum(p[passed], counted_p(cohort, sets.only(passed), tests))
    return pd.DataFrame(
        {"decoupling": found.z, "decoupling_p": p}, cohort.molecules["label"].array[sets.mirnas]
    )


def _confirmed(
    cohort: PairedCohort,
    sets: TargetSets,
    p: Floats,
    trusted: Indices,
    on_trusted: Callable[[TargetSets], Floats],
    statistic: Callable[[PairedCohort, TargetSets], Floats],
) -> Floats:
    """`p`, raised where a miRNA that would pass fails one of the two further checks."""
    passed, p = false_discovery_rates(p) < FDR, p.copy()
    if not passed.any():
        return p
    if len(trusted) < len(cohort.samples):
        p[passed] = np.maximum(p[passed], on_trusted(sets.only(passed)))
    statistics = statistic(*_with_permuted_mirnas(cohort, sets.only(passed)))
    real, *permuted = statistics.reshape(_PERMUTATIONS + 1, -1)
    matches = (np.array(permuted) >= real).sum(axis=0)
    p[passed] = np.maximum(p[passed], np.where(matches, (matches + 1) / (_PERMUTATIONS + 1), 0))
    return p


def _with_permuted_mirnas(cohort: PairedCohort, sets: TargetSets) -> tuple[PairedCohort, TargetSets]:
    """A cohort of these miRNAs, then copies of them permuted within tissue, each with the same targets."""
    random = np.random.default_rng(0)
    copies = _PERMUTATIONS + 1
    count = len(sets.mirnas)
    mirnas = np.tile(cohort.values[sets.mirnas], (copies, 1))
    for tissue in (cohort.is_normal, ~cohort.is_normal):
        mirnas[count:, tissue] = random.permuted(mirnas[count:, tissue], axis=1)
    genes = np.union1d(sets.genes, sets.panel)
    owner = (np.arange(copies)[:, None] * count + sets.owner).ravel()
    targets = np.tile(len(mirnas) + np.searchsorted(genes, sets.genes), copies)
    panel = len(mirnas) + np.searchsorted(genes, sets.panel)
    band = np.concatenate([np.zeros(len(mirnas), np.intp), sets.band[genes]])
    pairs = pd.DataFrame({"first": owner, "second": targets})
    return (
        replace(cohort, values=np.vstack([mirnas, cohort.values[genes]]), pairs=pairs),
        TargetSets(np.arange(len(owner)), owner, np.arange(len(mirnas)), targets, panel, band),
    )
