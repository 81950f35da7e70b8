from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.metrics import roc_auc_score

from benchmarks.biomarkers import plain_margins
from benchmarks.studies.biomarker_null import null_aucs
from graphmir.analytics.biomarkers import classifiers, validation
from graphmir.analytics.biomarkers.features import choose_features
from graphmir.analytics.networks.methods.ssn import pair_values
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.model.dataset import Dataset
from graphmir.model.errors import AnalysisError, InputError
from graphmir.workflows.cohorts.biomarkers import biomarkers
from tests import planted

TARGETS = Dataset(targets=planted.TARGETS).targets
MARKERS = ["hsa-mir-9000", "GENE000", "LINC000"]


@pytest.fixture(autouse=True)
def one_process():
    with parallel_config("sequential"):
        yield


@pytest.fixture
def small_forest(monkeypatch):
    monkeypatch.setattr(classifiers, "TREES", 40)


def test_planted_markers_of_all_five_kinds_are_found(tmp_path, small_forest):
    session = planted.session_with(tmp_path, planted.cohort(shifted=MARKERS), figures=True)
    table = biomarkers(session, "lab", folds=2)
    assert len(table) == 5 * 6 * 3
    assert table.query("features == 'top 1'")["auc"].min() > 0.9
    chosen = session.store.run("biomarkers:LAB").tables["features"].drop_duplicates("kind")
    assert set(chosen["feature"]) == {*MARKERS, "hsa-mir-9000/GENE000", "hsa-mir-9000/LINC000"}
    assert len(planted.drawn(session, "biomarkers:LAB")) == 5


def test_held_out_samples_have_no_say():
    cohort = planted.cohort(shifted=MARKERS)
    cohort = replace(cohort, samples=cohort.samples.assign(batch=list("abc") * 20))
    held = np.arange(60) % 5 == 0
    train = np.flatnonzero(~held)
    before = choose_features(cohort, TARGETS, train, EdgeTest())
    relabelled = replace(
        cohort, samples=cohort.samples.assign(tissue=cohort.samples["tissue"].mask(held, "normal"))
    )
    moved = planted.shift(relabelled, planted.MIRNAS + planted.GENES["mrna"][::2], held, 50)
    after_labels, after_values = (
        choose_features(each, TARGETS, train, EdgeTest()) for each in (relabelled, moved)
    )
    for kind, candidates in before.items():
        assert after_values[kind].names == candidates.names
        assert np.array_equal(after_values[kind].values[train], candidates.values[train])
        assert np.array_equal(after_labels[kind].values, candidates.values)


def test_a_training_normal_is_scored_against_the_others():
    values, normals = np.random.default_rng(0).normal(size=(2, 14)).astype("f4"), np.arange(10)
    for sample, z in enumerate(pair_values(values, normals)[0]):
        others = normals[normals != sample]
        r = np.corrcoef(values[:, others])[0, 1]
        delta = np.corrcoef(values[:, [*others, sample]])[0, 1] - r
        assert z == pytest.approx(delta * (len(others) - 1) / (1 - r**2))


def test_the_figures_are_those_of_cross_val_predict():
    cohort = planted.cohort()
    folds = validation.prepare_folds(cohort, TARGETS, EdgeTest(), folds=2, seed=3)
    folds = [replace(fold, candidates={"mirna-mrna": fold.candidates["mirna-mrna"]}) for fold in folds]
    table, _ = validation.performance(validation.held_out_margins(folds, ["top 4"]), cohort.samples)
    plain, tumour = plain_margins(folds, ~cohort.is_normal, ["top 4"]), ~cohort.is_normal
    assert table["auc"].tolist() == pytest.approx([roc_auc_score(tumour, plain[model]) for model in plain])
    assert table["sensitivity"].tolist() == pytest.approx((plain[tumour] > 0).mean().tolist())
    assert table["specificity"].tolist() == pytest.approx((plain[~tumour] <= 0).mean().tolist())


def test_recognising_the_batch_earns_nothing_and_the_better_sort_wins():
    samples = planted.cohort().samples.assign(batch=["a"] * 20 + ["b"] * 30 + ["a"] * 5 + ["c"] * 5)
    scores = {"mrna": samples["batch"] != "a", "mirna-mrna": samples["tissue"] == "tumour"}
    margins = pd.DataFrame({(kind, "top 1", "svm"): score - 0.5 for kind, score in scores.items()})
    margins = margins.rename_axis(columns=validation.MODEL)
    assert validation.performance(margins, samples)[0]["auc"].tolist() == pytest.approx([0.5, 1])
    contest = validation.edges_against_nodes(margins, samples, seed=0).iloc[0]
    assert (contest["edges"], contest["nodes"]) == pytest.approx((1, 0.5))
    assert 0 < contest["low"] < 0.5 < contest["high"]


def test_normals_split_at_random_cannot_be_told_apart(real, small_forest):
    aucs = null_aucs(
        real.store.cohort("BRCA"), real.store.table("targets")[::10], splits=8, folds=3, sets=["top 3"]
    )
    assert abs(aucs["auc"].mean() - 0.5) < 0.05


@pytest.mark.parametrize(
    ("normals", "folds", "error", "message"),
    [
        (9, 10, AnalysisError, "from 9 patients"),
        (12, 2, AnalysisError, "only 6 normals"),
        (24, 1, InputError, "--folds"),
    ],
)
def test_too_few(tmp_path, normals, folds, error, message):
    with pytest.raises(error, match=message):
        biomarkers(planted.session_with(tmp_path, planted.cohort(normals=normals)), "LAB", folds=folds)
