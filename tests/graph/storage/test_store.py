"""The graph holds what was loaded, exactly, and nothing of the user's is lost."""

import numpy as np
import pandas as pd
import pytest

from graphmir.graph.storage.format_and_lock import FORMAT
from graphmir.graph.storage.store import GraphStore
from graphmir.model.errors import DatabaseError, InputError
from graphmir.model.results import Picture, Run
from graphmir.workflows.core.output import save_pictures
from graphmir.workflows.core.runs import save_run
from graphmir.workflows.core.session import Session
from graphmir.workflows.loading.load import load, unload
from graphmir.workflows.loading.load_cohort import load_networks
from graphmir.workflows.studies.simulation import simulate_study
from tests.graphs import assert_same_data, loads, snapshot
from tests.small_graph import PAIRS, TARGETS, cypher, perturbs, save, small_cohort


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    return loads(simulate_study(tmp_path_factory.mktemp("study")).file.parent)


@pytest.mark.slow
def test_any_order_gives_one_graph_and_unloading_leaves_nothing(graph, memory, steps, monkeypatch):
    # An untouched graph must pass the quick check, and never need the slow one.
    monkeypatch.delattr(GraphStore, "_refuse_differences")
    for step in steps.values():
        step(graph)
        step(memory)
    assert_same_data(graph.store, memory.store)
    in_order, revision = snapshot(graph, ("Graphmir", "Stored", "Run")), graph.store.revision()
    for step in steps.values():
        step(graph)
    assert graph.store.revision() == revision

    unload(graph, "mirbase", "mesh", "genes")
    unload(memory, "mirbase", "mesh", "genes")
    assert_same_data(graph.store, memory.store)
    unload(graph, *graph.store.sources())
    assert snapshot(graph, ("Graphmir",)) == []

    for step in reversed(steps.values()):
        step(graph)
    assert snapshot(graph, ("Graphmir", "Stored", "Run")) == in_order


def test_nodes_carry_the_tables_properties(graph, steps):
    for name in ("mirbase", "mesh", "genes"):
        steps[name](graph)
    for table, label in {"precursors": "Precursor", "diseases": "Disease", "genes": "Gene"}.items():
        nodes = [node for (node,) in cypher(graph, f"MATCH (n:{label}) RETURN properties(n) ORDER BY n.name")]
        rows = graph.store.table(table).astype(object).to_dict("records")
        lists = [{k: list(v) if isinstance(v, np.ndarray) else v for k, v in row.items()} for row in rows]
        assert nodes == [{k: v for k, v in row.items() if pd.Series(v).notna().any()} for row in lists]
    kinds = graph.store.table("genes")["kind"].value_counts()
    assert cypher(graph, "RETURN COUNT { (:MRNA) }, COUNT { (:LncRNA) }") == [
        [kinds["mrna"], kinds["lncrna"]]
    ]


def test_similarities_and_loaded_networks_come_back_equal(graph, memory):
    names = PAIRS["mirna"]
    edges = TARGETS.assign(sample=["T1", "T2"], delta=[0.1, -0.2], p=[0.01, 0.2])
    for session in (graph, memory):
        load(session, "similarity", pd.DataFrame([[1, 0.25], [0.25, 1]], names, names))
        load_networks(session, "ELSEWHERE", edges, normals=20)
    assert 0.25 in graph.store.table("similarities")["score"].tolist()
    assert_same_data(graph.store, memory.store)


def test_what_a_user_added_survives_reloads_and_unloads(graph):
    load(graph, "associations", PAIRS)
    load(graph, "targets", TARGETS)
    small_cohort(graph, stage=["I", "II", "I", "II"])
    cypher(
        graph,
        """
        MATCH (m:MiRNA {name: 'hsa-mir-9001'}), (d:Disease {name: 'Beta'}), (g:Gene {name: 'AAA'}),
              (s:Sample {name: 'T1'}), (source:Source {name: 'targets'})
        CREATE (:Note {text: 'mine'})-[:ABOUT]->(d), (m)-[:ASSOCIATED_WITH {mine: true}]->(d),
               (:Gene {name: 'MINE'})
        SET g.ordered = true, s:Favourite, source.comment = 'from a friend'
        """,
    )
    assert len(graph.store.table("associations")) == 2

    load(graph, "associations", PAIRS.head(1), replace=True)
    load(graph, "targets", TARGETS.tail(1), replace=True)
    small_cohort(graph)
    assert cypher(graph, "MATCH (s:Favourite) RETURN s.tissue, s.stage") == [["tumour", None]]
    unload(graph, "associations", "targets", "LAB")

    nodes = cypher(graph, "MATCH (n) WHERE NOT n:Graphmir RETURN properties(n) ORDER BY n.name")
    assert [node for (node,) in nodes] == [
        {"name": "AAA", "ordered": True},
        {"name": "Beta"},
        {"name": "MINE"},
        {"name": "T1", "cohort": "LAB"},
        {"name": "hsa-mir-9001"},
        {"name": "targets", "comment": "from a friend"},
        {"text": "mine"},
    ]
    assert sorted(cypher(graph, "MATCH ()-[r]->() RETURN type(r)")) == [["ABOUT"], ["ASSOCIATED_WITH"]]
    assert not graph.store.sources()


def test_names_and_sheet_columns_stay_text(graph):
    name, column = "x'}) DETACH DELETE n //", r"a`b\u0060 c"
    load(graph, "associations", PAIRS.assign(disease=name), name=name)
    small_cohort(graph, **{column: list("wxyz")})
    assert cypher(graph, "MATCH ()-[r:ASSOCIATED_WITH]->(d) RETURN DISTINCT r.source, d.name") == [
        [name, name]
    ]
    assert cypher(graph, "MATCH (s:Sample {name: 'T2'}) RETURN properties(s)")[0][0][column] == "z"


def test_a_run_comes_back_whole_and_replaces_its_namesake(graph):
    load(graph, "associations", PAIRS)
    table = pd.DataFrame({"mirna": ["hsa-mir-9001"], "disease": ["Beta"], "score": [0.5], "rank": [1]})
    for score in (0.5, 0.75):
        table = table.assign(score=score)
        parts = {
            "tables": {"z": table, "a": PAIRS},
            "edges": {"predicted": table},
            "parameters": {"beta": -1},
        }
        save(graph, "predict", "associations", pictures=[Picture("p", "c", b"png", b"svg")], **parts)
    run = graph.store.run("predict")
    assert (list(run.tables), run.parameters) == (["z", "a"], {"beta": -1})
    assert run.pictures == [Picture("p", "c", b"png", b"svg")]
    pd.testing.assert_frame_equal(run.tables["z"], table)
    assert cypher(graph, "MATCH ()-[r:PREDICTED]->() RETURN properties(r)") == [
        [{"score": 0.75, "rank": 1, "run": "predict"}]
    ]
    assert cypher(graph, "MATCH (:Run)-[:USED]->(s) RETURN s.name") == [["associations"]]


def test_a_rerun_keeps_equal_edges_and_restores_deleted_ones(graph):
    load(graph, "associations", PAIRS)
    marked = "MATCH ()-[r:PREDICTED]->() RETURN count(r), count(r.mark)"
    save(graph, "predict", "associations", edges={"predicted": PAIRS})
    cypher(graph, "MATCH ()-[r:PREDICTED]->() SET r.mark = true")
    save(graph, "predict", "associations", edges={"predicted": PAIRS})
    assert cypher(graph, marked) == [[2, 2]]
    cypher(graph, "MATCH ()-[r:PREDICTED]->(:Disease {name: 'Beta'}) DELETE r")
    save(graph, "predict", "associations", edges={"predicted": PAIRS})
    assert cypher(graph, marked) == [[2, 1]]


def test_a_run_makes_its_list_and_takes_it_away(graph):
    load(graph, "associations", PAIRS)
    save(graph, "listing", "associations", edges={"listed_mirnas": PAIRS[["mirna"]].assign(list="hits")})
    assert cypher(graph, "MATCH (n:List) RETURN n.name, COUNT { (n)--() }") == [["hits", 2]]
    unload(graph, "associations")
    assert cypher(graph, "MATCH (n:!Graphmir) RETURN n") == []


def test_figures_that_only_an_earlier_run_drew_are_removed(memory):
    save_pictures([Picture(name, "", b"", b"") for name in ("old", "both")], memory.results / "run")
    (memory.results / "run" / "mine.png").touch()
    save_pictures([Picture("both", "", b"", b"")], memory.results / "run")
    assert {file.name for file in memory.results.glob("run/[!.]*")} == {"both.png", "both.svg", "mine.png"}


def test_a_load_deletes_only_the_results_that_it_outdates(graph, caplog):
    load(graph, "associations", PAIRS)
    load(graph, "targets", TARGETS)
    for name, genes in {"ONE": ("AAA", "BBB"), "TWO": ("AAA",)}.items():
        small_cohort(graph, name)
        save(graph, f"networks:{name}", "targets", cohort=name, **perturbs(name, *genes))
    save(graph, "predict", "associations")

    small_cohort(graph, "ONE", batch=list("abab"))
    assert "Recompute it: graphmir networks:ONE" in caplog.text
    assert {"predict", "networks:TWO"} == {name for name in graph.store.runs() if "quality" not in name}
    assert cypher(graph, "MATCH (p:Pair) RETURN p.name, COUNT { (p)--() }") == [["hsa-miR-9001-5p/AAA", 3]]
    assert cypher(graph, "MATCH (s:Sample {significant: 7}) RETURN s.cohort") == [["TWO"]]

    load(graph, "targets", TARGETS.head(1), name="more")
    assert {"predict"} == {name for name in graph.store.runs() if "quality" not in name}
    assert cypher(graph, "MATCH (p:Pair) RETURN p") == []


def test_a_load_during_an_analysis_stops_its_write(graph, workspace):
    load(graph, "associations", PAIRS)
    inputs = graph.inputs()
    inputs.table("associations")
    with Session(workspace) as other:
        load(other, "associations", PAIRS.head(1), replace=True)
    with pytest.raises(DatabaseError, match="Another command changed the graph"):
        save_run(graph, Run("predict", "graphmir predict"), inputs)
    with pytest.raises(DatabaseError, match="Another command changed the graph"):
        inputs.table("diseases")
    assert not graph.store.runs()


def test_a_node_deleted_by_hand_fails_the_whole_write(graph):
    load(graph, "associations", PAIRS)
    cypher(graph, "MATCH (d:Disease {name: 'Alpha'}) DETACH DELETE d")
    before = snapshot(graph)
    with pytest.raises(DatabaseError, match=r"1 missing Disease node \(Alpha\).*graphmir repair"):
        save(graph, "predict", "associations", edges={"predicted": PAIRS})
    assert snapshot(graph) == before


def test_a_name_cannot_displace_another_kind_of_source(graph):
    small_cohort(graph)
    with pytest.raises(InputError, match="taken by the cohort source 'LAB'"):
        load(graph, "targets", TARGETS, name="lab")


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("CREATE (:Gene {name: 'THEIRS'})", "nodes labelled Gene that graphmir did not make"),
        (f"CREATE (:Graphmir {{name: 'graphmir', format: {FORMAT + 1}}})", "Upgrade graphmir"),
    ],
)
def test_a_foreign_or_newer_graph_is_refused_untouched(graph, workspace, setup, message):
    cypher(graph, setup)
    before = snapshot(graph, ())
    with Session(workspace) as fresh:
        for session in (graph, fresh):
            with pytest.raises(DatabaseError, match=message):
                load(session, "targets", TARGETS)
    assert snapshot(graph, ()) == before
