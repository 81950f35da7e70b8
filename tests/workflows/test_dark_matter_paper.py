"""The two examples of the dark-matter paper, on real data."""

import runpy
from pathlib import Path

from joblib import parallel_config

from graphmir.workflows.study import run

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_script_runs_both_networks_on_breast_cancer(data, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GRAPHMIR_DATA", str(data))
    monkeypatch.chdir(tmp_path)
    with parallel_config("sequential"):
        store = runpy.run_path(str(EXAMPLES / "dark_matter_paper.py"))["workspace"].store
    assert "HALLMARK_" in capsys.readouterr().out
    assert (
        store.run("reference:BRCA").tables["summary"].set_index("network")["p"][["mrna", "lncrna"]] < 1e-20
    ).all()
    top = store.run("biomarkers:BRCA").tables["performance"].query("features == 'top 5'")
    assert top["kind"].nunique() == 5
    assert top["auc"].min() > 0.95


def test_six_cancers_run_from_one_study_file(data, memory, monkeypatch):
    monkeypatch.setenv("GRAPHMIR_DATA", str(data))
    assert run(memory, EXAMPLES / "six_cancers.toml").exists()
    pairs = memory.store.run("compare:BRCA,KIRC,LUAD,LUSC,PRAD,THCA").tables["pairs"]
    assert pairs.loc[pairs["specific"], "best_in"].nunique() >= 5
