"""A graph that graphmir 0.1.0 wrote opens whole, with its results and the user's additions."""

import base64
import gzip
import json

import pytest

import graphmir
from graphmir.graph.storage.format_and_lock import FORMAT
from graphmir.model.dataset import TABLES
from graphmir.model.errors import DatabaseError
from tests.graph.storage.format_1.make_graph import GRAPH, load_study
from tests.graphs import snapshot
from tests.small_graph import cypher, in_batches

pytestmark = pytest.mark.slow

RESULTS = (
    "MATCH (a)-[r]->(b) WHERE r.run IS NOT NULL OR r:IN_PAIR RETURN a.name, type(r), b.name, properties(r)"
)
MINE = """
MATCH (n) WHERE n:Note OR n:Favourite OR n.mine IS NOT NULL RETURN coalesce(n.text, n.mine, n.name) AS mine
UNION MATCH ()-[r]->() WHERE r:ABOUT OR r.mine IS NOT NULL RETURN coalesce(r.mine, type(r)) AS mine
"""
ADDITIONS = {"mine", "ordered", "T01", "ABOUT", "drawn", "validated", "to test"}


def write_format_1(session):
    def with_bytes(found):
        return base64.b64decode(found["base64"]) if "base64" in found else found

    def write(transaction):
        made = transaction.run(
            "UNWIND $nodes AS node CREATE (n:$(node[1])) SET n = node[2] RETURN node[0], id(n)", old
        )
        ids = dict(made.values())
        transaction.run(
            "UNWIND $edges AS edge MATCH (a), (b) WHERE id(a) = edge[0] AND id(b) = edge[2] "
            "CREATE (a)-[r:$(edge[1])]->(b) SET r = edge[3]",
            edges=[[ids[start], kind, ids[end], rest] for start, kind, end, rest in old["edges"]],
        )

    old = json.loads(gzip.decompress(GRAPH.read_bytes()), object_hook=with_bytes)
    session.connection.transact(write, write=True)


def results(session):
    rows = [[*ends, properties | {"contrast": None}] for *ends, properties in cypher(session, RESULTS)]
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


@pytest.fixture
def opened(graph, workspace, tmp_path):
    """Today's graphmir, about to open the old graph."""
    write_format_1(graph)
    with graphmir.open(workspace, results=tmp_path / "results", figures=False) as session:
        yield session


def test_sources_come_out_as_if_loaded_today_and_results_as_they_were(graph, opened, tmp_path, caplog):
    old_results = results(graph)
    status = opened.status().set_index("name")
    assert cypher(graph, "MATCH (marker:Graphmir) RETURN marker.format") == [[FORMAT]]
    assert results(graph) == old_results
    contrasts = "MATCH ()-[r:REWIRED|ACTIVE_IN|PERTURBS]->() RETURN DISTINCT r.contrast"
    assert cypher(graph, contrasts) == [["tumour vs normal"]]
    assert {mine for (mine,) in cypher(graph, MINE)} == ADDITIONS
    assert opened.store.repair() == []

    today = graphmir.open(tmp_path / "today", database=False, figures=False)
    load_study(today, tmp_path)
    for name in TABLES:
        assert opened.table(name).equals(today.table(name)), name
    assert opened.table("is_a")["inferred"].any()
    for name, assay in today.cohort("LAB").assays.items():
        assert opened.cohort("LAB").assays[name].values == pytest.approx(assay.values)

    assert set(status.index[status["kind"] == "result (old defaults)"]) == {
        "predict",
        "networks:LAB",
        "quality:LAB",
    }
    assert "under old defaults. Compute it again: graphmir networks LAB" in caplog.text
    assert "Computed under old defaults" in opened.report().read_text("utf-8")
    opened.predict()
    assert opened.status().set_index("name").loc["predict", "kind"] == "result"


def test_old_results_go_with_their_inputs_and_leave_only_the_users_own(graph, opened, tmp_path):
    (tmp_path / "targets.tsv").write_text("mirna\tgene\nhsa-miR-9001-5p\tGENE0\n")
    opened.load("targets", tmp_path / "targets.tsv")
    assert set(opened.store.runs()) == {"predict", "quality:LAB"}
    opened.unload(*opened.store.sources())
    names = cypher(graph, "MATCH (n:!Graphmir) RETURN coalesce(n.name, n.text)")
    assert {name for (name,) in names} == {"mine", "GENE0", "T01", "hsa-mir-9001", "Growths"}


def test_a_label_that_has_become_ours_does_not_stop_the_migration(graph, opened, tmp_path):
    cypher(graph, "DROP CONSTRAINT graphmir_Drug IF EXISTS")
    cypher(graph, "CREATE (:Drug {name: 'Widgetol', dose: 1}), (:Drug {name: 'Widgetol', dose: 2})")
    assert len(opened.query("MATCH (n:Drug) RETURN n.dose")) == 2
    (tmp_path / "drugs.tsv").write_text("drug\tmirna\nWidgetol\thsa-miR-9001-5p\n")
    with pytest.raises(DatabaseError, match="Several Drug nodes are named 'Widgetol'"):
        opened.load("drugs", tmp_path / "drugs.tsv")


@pytest.mark.parametrize("cut", [2, 5])
def test_a_migration_that_is_cut_short_ends_the_same(graph, opened, empty_graph, cut):
    opened.status()
    migrated = snapshot(opened)
    opened.close()
    empty_graph()
    write_format_1(graph)
    with in_batches(dying_at=cut), pytest.raises(DatabaseError, match="The client died"):
        opened.status()
    assert snapshot(opened) == migrated
    assert opened.store.repair() == []
