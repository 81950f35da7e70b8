"""The Python API, on DataFrames, on py2neo and on a Dask cluster."""

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

import graphmir
from graphmir.analytics.parallel import parallel_map
from graphmir.workflows.cluster import cluster
from tests import planted

RANDOM = np.random.default_rng(0)
PAIRS = pd.DataFrame(
    [(f"hsa-mir-90{m:02}", f"Disease {d}") for m in range(30) for d in range(12) if RANDOM.random() < 0.3],
    columns=["mirna", "disease"],
)


def test_dataframes_need_no_database(tmp_path):
    with graphmir.open(tmp_path, database=False, figures=False) as workspace:
        assert workspace.load("associations", PAIRS)["kept"].tolist() == [len(PAIRS)]
        assert workspace.table("associations", ["mirna", "disease"]).merge(PAIRS).shape == PAIRS.shape
        ranked = workspace.predict(disease="disease 3", top=0)
        with pytest.raises(graphmir.DatabaseError, match="without a database"):
            workspace.query("RETURN 1")
    assert set(ranked["mirna"]) == set(PAIRS["mirna"]) - set(PAIRS.query("disease == 'Disease 3'")["mirna"])
    assert not list(tmp_path.iterdir())


def test_py2neo_is_signed_in(graph, workspace):
    with graphmir.open(workspace) as opened:
        opened.load("associations", PAIRS)
        assert len(opened.py2neo().relationships.match(r_type="ASSOCIATED_WITH")) == len(PAIRS)


@pytest.mark.slow
def test_a_cluster_of_two_workers_gives_the_same_results(tmp_path):
    def results():
        session = planted.session_with(
            tmp_path, planted.cohort(shifted=planted.targets_of(planted.MIRNAS[0]))
        )
        with graphmir.open(tmp_path, database=False, figures=False) as workspace:
            workspace.load("associations", PAIRS)
            folds = workspace.evaluate(protocol="kfold", repeats=3)
        methods = type(workspace)
        return [folds, methods.networks(session, "LAB"), methods.candidates(session, "LAB")]

    def worker(task):
        from distributed import get_worker

        return get_worker().address

    alone = results()
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local,
        cluster(local.scheduler_address),
    ):
        assert set(parallel_map(worker, range(8), "")) <= set(local.scheduler.workers)
        spread = results()
    for one, other in zip(alone, spread, strict=True):
        assert len(one)
        pd.testing.assert_frame_equal(one, other)
