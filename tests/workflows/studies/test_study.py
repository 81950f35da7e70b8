"""Study files, and the main job on real data."""

import io
from pathlib import Path

import pandas as pd
import pytest

from graphmir.model.errors import DatabaseError, InputError
from graphmir.workflows.loading.load import load
from graphmir.workflows.studies.first_loads import loading_together
from graphmir.workflows.studies.study import run
from tests.graphs import assert_same_data
from tests.small_graph import PAIRS, TARGETS, cypher

EXAMPLES = Path(__file__).parents[3] / "examples"
LOAD = '[[load]]\nkind = "associations"\nfiles = "pairs*.tsv"\n'
PREDICT = '[[analysis]]\ncommand = "predict"\ndisease = "D0"\n'


@pytest.mark.slow
def test_the_papers_study_gives_the_same_with_and_without_a_database(
    data, real, graph, cli, tmp_path, monkeypatch
):
    monkeypatch.setenv("GRAPHMIR_DATA", str(data))
    # Neither paper has TargetScan, which would double the work.
    entries = (EXAMPLES / "papers.toml").read_text().split("\n\n")
    study = tmp_path / "papers.toml"
    study.write_text("\n\n".join(entry for entry in entries if "targetscan" not in entry))
    for folder, options in {"with": [], "without": ["--no-db"]}.items():
        printed = cli("run", study, "--out", tmp_path / folder, "--no-figures", *options)
        assert Path(printed.stdout.strip()) == tmp_path / folder / "report.html"
    for name in ("predict.tsv", "networks_BRCA.tsv"):
        assert (tmp_path / "with" / name).read_text() == (tmp_path / "without" / name).read_text()
    assert_same_data(graph.store, real.store)

    def answer(cypher):
        return pd.read_csv(io.StringIO(cli("query", cypher).stdout), sep="\t")

    predicted = answer(
        "MATCH (m:MiRNA)-[p:PREDICTED]->(:Disease {name: 'Lung Neoplasms'}) "
        "RETURN m.name AS mirna, p.score AS score ORDER BY p.rank LIMIT 20"
    )
    printed = pd.read_csv(tmp_path / "with" / "predict.tsv", sep="\t")
    pd.testing.assert_frame_equal(predicted, printed[["mirna", "score"]])
    rewired = answer(
        "MATCH (m:MiRNA)-[r:REWIRED {cohort: 'BRCA'}]->(g:Gene) "
        "RETURN r.mature + '/' + g.name AS pair ORDER BY r.score DESC LIMIT 10"
    )
    assert "hsa-miR-145-5p/NDRG2" in rewired["pair"].tolist()


def test_every_file_of_an_analysis_is_used(memory, tmp_path):
    write_pairs(tmp_path)
    for m in (0, 3):
        (tmp_path / f"later{m}.tsv").write_text(f"mirna\tdisease\nhsa-mir-900{m}\tD0\n")
    analysis = '[[analysis]]\ncommand = "predict"\ndisease = "D0"\ncheck = "later*.tsv"'
    (tmp_path / "study.toml").write_text(LOAD + analysis)
    run(memory, tmp_path / "study.toml")
    assert pd.read_csv(memory.results / "predict.tsv", sep="\t")["confirmed"].tolist() == [True, True]


def write_pairs(folder, name="pairs.tsv"):
    known = "".join(f"hsa-mir-900{m}\tD{d}\n" for m in range(6) for d in range(3) if (m + d) % 3)
    folder.mkdir(exist_ok=True)
    (folder / name).write_text("mirna\tdisease\n" + known)


def run_text(session, folder, text):
    (folder / "study.toml").write_text(text)
    return run(session, folder / "study.toml")


def files_in(folder):
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("[!.]*"))


def test_a_dashed_key_starts_at_the_root_too(memory, tmp_path):
    write_pairs(tmp_path / "data")
    (tmp_path / "data" / "later.tsv").write_text("mirna\tdisease\nhsa-mir-9000\tZero\n")
    (tmp_path / "data" / "map.tsv").write_text("D0\tZero\n")
    run_text(memory, tmp_path, f'root = "data"\n{LOAD}{PREDICT}check = "later.tsv"\ndisease-map = "map.tsv"')
    table = pd.read_csv(memory.results / "predict.tsv", sep="\t").set_index("mirna")
    assert table["confirmed"].to_dict() == {"hsa-mir-9000": True, "hsa-mir-9003": False}


def test_an_empty_list_of_files_is_no_file(memory, tmp_path):
    write_pairs(tmp_path)
    run_text(memory, tmp_path, LOAD + PREDICT + "check = []")
    assert "confirmed" not in pd.read_csv(memory.results / "predict.tsv", sep="\t")


def test_an_entry_replaces_the_source_of_its_name(memory, tmp_path):
    write_pairs(tmp_path / "a")
    run_text(memory, tmp_path, 'root = "a"\n' + LOAD)
    (tmp_path / "pairs.tsv").write_text("mirna\tdisease\nhsa-mir-9001\tAlpha\n")
    run_text(memory, tmp_path, LOAD)
    assert memory.store.table("associations")["disease"].tolist() == ["Alpha"]


def test_only_an_optional_step_may_fail(memory, tmp_path):
    write_pairs(tmp_path)
    networks = '[[analysis]]\ncommand = "networks"\ncohort = "LAB"\n'
    with pytest.raises(InputError, match="No cohort is named 'LAB'"):
        run_text(memory, tmp_path, LOAD + networks + PREDICT)
    report = run_text(memory, tmp_path, LOAD + networks + "optional = true\n" + PREDICT)
    assert "Skipped networks LAB: No cohort is named" in report.read_text()
    assert files_in(memory.results) == ["predict.tsv", "report.html"]


def test_the_loads_before_a_failed_one_reach_an_empty_graph(graph, tmp_path):
    write_pairs(tmp_path)
    (tmp_path / "bad.tsv").write_text("no\tcolumns\nof\tuse\n")
    with pytest.raises(InputError, match=r"load\]\] 2"):
        run_text(graph, tmp_path, LOAD + LOAD.replace("pairs*", "bad"))
    assert list(graph.store.sources()) == ["pairs"]
    assert cypher(graph, "RETURN COUNT { ()-[:ASSOCIATED_WITH]->() }") == [[12]]


def test_loads_that_were_gathered_do_not_overwrite_another_commands(graph, tmp_path):
    with pytest.raises(DatabaseError, match="Another command loaded"), loading_together(graph) as gathering:
        load(gathering, "associations", PAIRS)
        load(graph, "targets", TARGETS)
    assert list(graph.store.sources()) == ["targets"]


def test_only_an_earlier_studys_unchanged_files_are_removed(memory, tmp_path):
    write_pairs(tmp_path)
    with (tmp_path / "pairs.tsv").open("a") as stream:
        stream.write("no miRNA\tD0\n")
    write_pairs(tmp_path, "other.tsv")
    first = LOAD + PREDICT * 3 + '[[analysis]]\ncommand = "evaluate"\nprotocol = "loo"\n'
    memory.figures = True
    run_text(memory, tmp_path, first)
    written = files_in(memory.results)
    assert {"predict_3.tsv", "skipped/pairs.tsv"} < set(written)
    assert any(name.endswith(".png") for name in written)
    run_text(memory, tmp_path, first)
    assert files_in(memory.results) == written

    (memory.results / "predict_3.tsv").write_text("annotated")
    (memory.results / "mine.tsv").write_text("mine")
    run_text(memory, tmp_path, LOAD.replace("pairs", "other") + PREDICT)
    assert files_in(memory.results) == ["mine.tsv", "predict.tsv", "predict_3.tsv", "report.html"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[load]\n", "line 1"),
        ("", "no \\[\\[load"),
        ("[load]\nkind = 'mesh'", "'load' is not understood"),
        ('root = "$NO_SUCH_VARIABLE"\n' + LOAD, "NO_SUCH_VARIABLE, which is not set"),
        (LOAD.replace("pairs", "missing"), "load\\]\\] 1: there is no file"),
        (LOAD + '[[analysis]]\ncommand = "predikt"', "analysis\\]\\] 1: command 'predikt' is not one of"),
        (
            LOAD + '[[analysis]]\ncommand = "predict"\ndisaese = "A"',
            "'disaese' is not a setting here. Try disease",
        ),
        (LOAD + LOAD, "load\\]\\] 2: an earlier .* is also named 'pairs'"),
        (LOAD.replace("associations", "links"), "say what to load"),
        (LOAD + 'optional = "no"', "optional is 'no'"),
        (LOAD + '[[analysis]]\ncommand = "networks"', "missing a required argument: 'cohort'"),
        (LOAD + '[[analysis]]\ncommand = "predict"\ntop = "ten"', "top"),
    ],
)
def test_a_slip_in_a_study_file_is_named(memory, tmp_path, text, message):
    (tmp_path / "pairs.tsv").write_text("mirna\tdisease\nhsa-mir-9001\tAlpha\n")
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=f"study.toml.*{message}"):
        run(memory, tmp_path / "study.toml")
    assert not memory.store.runs()
