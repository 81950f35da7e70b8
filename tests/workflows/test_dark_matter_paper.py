"""The two examples of the dark-matter paper, on real data."""

import runpy
from pathlib import Path

from joblib import parallel_config

from graphmir.workflows.study_file import read_study
from graphmir.workflows.workspace import Workspace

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


def test_the_six_cancer_study_names_real_files_and_options_and_compares_all_that_it_loads(data, monkeypatch):
    monkeypatch.setenv("GRAPHMIR_DATA", str(data))
    steps = read_study(EXAMPLES / "six_cancers.toml", vars(Workspace))
    loaded = [step.settings["name"] for step in steps if step.name == "load_cohort"]
    assert loaded == ["BRCA", "KIRC", "LUAD", "LUSC", "PRAD", "THCA"]
    assert (steps[-1].name, steps[-1].arguments) == ("compare", loaded)
