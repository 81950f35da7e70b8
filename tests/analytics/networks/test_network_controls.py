from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from benchmarks.cohorts import analyse, couple, simulate, subsample, with_batch
from benchmarks.studies import network_controls as study
from graphmir.analytics.networks.controls.decoupling import counted_p, decoupling
from graphmir.analytics.networks.controls.own_targets import control_table
from graphmir.analytics.networks.controls.random_targets import TargetSets
from graphmir.analytics.networks.controls.shuffle_check import lowest_clear_score
from graphmir.analytics.networks.methods import ssn
from graphmir.analytics.networks.pairs import pair_cohort
from graphmir.analytics.networks.significance import EdgeTest


@pytest.fixture(scope="module")
def breast(real):
    """BRCA72, and the targets among its mRNAs."""
    cohort, targets = real.store.cohort("BRCA"), real.store.table("targets")
    return cohort, targets[targets["gene"].isin(cohort.assays["mrna"].labels)]


@pytest.mark.parametrize(
    ("shuffled", "expected"),
    [([9, 9, 4, 0, 0, 0], 0.4), ([9, 9, 5, 2, 0, 0], 0.6), ([9, 9, 9, 9, 0, 0], 0.8), ([9] * 6, np.inf)],
)
def test_the_threshold_rises_until_shuffles_are_under_five_percent(shuffled, expected):
    assert lowest_clear_score(np.array([300, 200, 100, 50, 10, 0]), np.array([shuffled] * 40)) == expected


def test_one_shuffle_that_reaches_the_real_count_raises_the_threshold():
    real, shuffled = np.array([300, 200, 100, 50, 10, 0]), np.zeros((40, 6), int)
    shuffled[0, 2] = 100
    assert lowest_clear_score(real, shuffled) == 0.6


def test_split_normals_give_no_basic_network(breast):
    found = sum(
        study.false_networks(*breast, normals, splits) for normals, splits in ((10, 4), (12, 4), (30, 2))
    )
    assert found["with the shuffle check"] <= 1 and found["at 0.4"] >= 6


def test_split_normals_in_two_batches_give_no_dark_mirna(breast):
    assert not study.false_dark_mirnas(*breast, splits=2).any()


def test_a_strong_batch_makes_false_networks_only_when_it_is_not_recorded():
    cohort, targets = simulate()
    batched = with_batch(cohort, 1, 36, 3, seed=0)
    assert analyse(batched, targets).active.empty
    assert len(analyse(replace(batched, samples=cohort.samples), targets).edges) > 100


def test_a_recorded_batch_leaves_the_top_twenty(breast):
    assert study.top_kept(*breast, seed=0) >= 0.8


def test_shuffled_targets_give_few_small_p_values(breast):
    cohort, targets = breast
    assert (study.small_p_shares(subsample(cohort, 12, 40, 0), targets, seed=0) < 0.07).all()


def test_a_mirna_that_keeps_its_grip_is_not_decoupled():
    assert study.false_decoupling(seed=0) == 0


def test_the_random_set_test_equals_counting_every_set():
    sets = TargetSets.of(pair_cohort(*simulate(mirnas=1, mrnas=12, pairs=3)))
    value = np.random.default_rng(0).random(13) * (np.arange(13) % 3 > 0)
    value[sets.genes] = 0.9, 0.7, 0
    for times_kept in (False, True):
        chosen = value[np.array([sets.genes, *combinations(sets.panel, 3)])]
        totals = chosen.sum(axis=1) * ((chosen > 0).sum(axis=1) if times_kept else 1)
        found = sets.p_values(value[sets.genes], value[sets.panel][None], times_kept=times_kept)
        assert found[0] == pytest.approx((totals[1:] >= totals[0] - 1e-9).mean(), rel=0.3)


def test_random_sets_are_matched_on_expression():
    cohort, targets = simulate(mrnas=500, pairs=2000)
    genes = cohort.assays["mrna"]
    highest = np.argsort(genes.values[:, :30].mean(axis=1))[-100:]
    genes.values[highest, 30:] += 6
    ours = targets["mirna"] == "hsa-mir-90000"
    found = analyse(cohort, targets[~ours | targets["gene"].isin(genes.labels[highest])])
    first = found.mirnas.iloc[0]
    assert first["mirna"] == "hsa-mir-90000" and first["activity_p"] > 0.05


def test_targets_that_merely_shifted_do_not_pass_the_control_and_are_shown_as_such():
    cohort, targets = simulate()
    genes = cohort.assays["mrna"]
    genes.values[genes.labels.isin(targets.loc[targets["mirna"] == "hsa-mir-90003", "gene"]), 30:] += 6
    found = analyse(cohort, targets)
    first = found.mirnas.loc[0]
    assert first["mirna"] == "hsa-mir-90003" and first["unchanged"] and first["shifted_share"] > 0.85
    assert not found.mirnas["dark"].any() and set(found.edges["driver"]) == {"target"}


def test_a_tight_hold_that_breaks_is_specific_activity():
    cohort, targets = simulate(mrnas=1000, pairs=2000)
    found = analyse(cohort, couple(cohort, targets, 0, np.arange(100), -0.97, 0))
    assert found.mirnas.loc[found.mirnas["activity_fdr"] < 0.05, "mirna"].tolist() == ["hsa-mir-90000"]


def test_a_pass_that_rests_on_a_few_outlying_normals_is_withdrawn():
    cohort, targets = simulate(mrnas=1000, pairs=2000)
    targets = couple(cohort, targets, 0, np.arange(100), 0, 0)
    cohort.assays["mirna"].values[0, :4] += 5
    cohort.assays["mrna"].values[:100, :4] -= 5
    networks = ssn.build(cohort, targets, EdgeTest())
    trusting, doubting = (control_table(networks, 0.4, cohort.samples["sample"][:count]) for count in (0, 4))
    assert trusting["decoupling_p"].iloc[0] < 0.002 < 0.05 < doubting["decoupling_p"].iloc[0]


def test_counted_shuffles_agree_with_the_t_where_both_can_tell_and_go_on_for_a_real_loss():
    cohort, targets = simulate(mrnas=1000, pairs=2000)
    paired = pair_cohort(cohort, couple(cohort, targets, 0, np.arange(100), -0.7, 0))
    sets = TargetSets.of(paired)
    counted, fitted = counted_p(paired, sets, tests=100), decoupling(paired, sets).shuffle_p()
    assert counted[0] == 1 / 6001
    assert np.abs(counted - fitted)[1:].mean() < 0.07


def test_losses_equal_differences_of_fisher_z():
    paired = pair_cohort(*simulate(shift=1))
    sets = TargetSets.of(paired)
    found = decoupling(paired, sets)
    normal, tumour = (
        np.arctanh(np.corrcoef(part).clip(-0.999, 0.999))
        for part in (paired.values[:, :30], paired.values[:, 30:])
    )
    loss = np.sign(normal) * (normal - tumour)
    np.testing.assert_allclose(found.targets, loss[sets.mirnas[sets.owner], sets.genes], atol=1e-5)
    np.testing.assert_allclose(found.panel, loss[np.ix_(sets.mirnas, sets.panel)], atol=1e-5)


def test_losing_every_gene_is_not_decoupling_and_losing_the_targets_is():
    cohort, targets = simulate(mrnas=1000, pairs=2000)
    targets = couple(cohort, targets, 0, np.arange(1000), 0.6, 0).iloc[:-900]
    assert analyse(cohort, targets).active.empty
    cohort, targets = simulate(mrnas=1000, pairs=2000)
    found = analyse(cohort, couple(cohort, targets, 0, np.arange(100), 0.6, 0))
    assert found.active[["mirna", "edges", "dark"]].to_numpy().tolist() == [["hsa-mir-90000", 0, True]]


def test_a_mirna_that_most_tumours_lack_is_not_decoupled():
    cohort, targets = simulate(mrnas=1000, pairs=2000)
    targets = couple(cohort, targets, 0, np.arange(100), 0.8, 0.8)
    cohort.assays["mirna"].values[0, 35:] = np.nan
    assert analyse(cohort, targets).active.empty
