"""Edges are compared with what was loaded again after anybody else's commit, and only then."""

import pytest

from graphmir.graph.storage import journal, store
from graphmir.model.errors import DatabaseError
from graphmir.workflows.core.session import Session
from graphmir.workflows.loading.load import load
from tests.small_graph import PAIRS, TARGETS, cypher, save

EDIT = "MATCH ()-[r:ASSOCIATED_WITH]->() SET r.pmids = [1]"


@pytest.fixture
def comparisons(graph, monkeypatch):
    """The tables whose edges were pulled."""
    if not graph.connection.address.browser_url:
        pytest.skip("only the managed server remembers its checks")
    pulled, graph_has = [], store.graph_has
    monkeypatch.setattr(store, "graph_has", lambda *given: (pulled.append(given[1]), graph_has(*given))[1])
    load(graph, "associations", PAIRS)
    # A label or property that is new to Neo4j takes a commit of its own.
    save(graph, "ranking", "associations")
    load(graph, "targets", TARGETS)
    cypher(graph, "CREATE (:Mine)")
    pulled.clear()
    return pulled


def test_a_check_outlives_our_own_writes_and_the_command(graph, comparisons):
    graph.store.table("associations")
    save(graph, "ranking", "associations")
    load(graph, "associations", PAIRS, name="more")
    with Session(graph.folder) as later:
        assert len(later.store.table("associations")) == 2 * len(PAIRS)
    assert comparisons == ["associations"]
    cypher(graph, EDIT)
    with pytest.raises(DatabaseError, match="changed ASSOCIATED_WITH"):
        graph.store.table("associations")


def test_a_check_of_some_columns_does_not_vouch_for_others(graph, comparisons):
    cypher(graph, EDIT)
    graph.store.table("associations", ["mirna", "disease"])
    with pytest.raises(DatabaseError, match="changed ASSOCIATED_WITH"):
        graph.store.table("associations")


def test_a_commit_beside_our_write_is_not_taken_for_ours(graph, comparisons, monkeypatch):
    graph.store.table("associations")
    commit = journal.Writer.commit
    with monkeypatch.context() as patch:
        patch.setattr(journal.Writer, "commit", lambda *given: (cypher(graph, EDIT), commit(*given)))
        save(graph, "ranking", "targets")
    with pytest.raises(DatabaseError, match="changed ASSOCIATED_WITH"):
        graph.store.table("associations")


def test_a_commit_during_a_check_is_seen_by_the_next(graph, comparisons, monkeypatch):
    graph_has = store.graph_has
    with monkeypatch.context() as patch:
        patch.setattr(store, "graph_has", lambda *given: (graph_has(*given), cypher(graph, EDIT))[0])
        graph.store.table("associations")
    with pytest.raises(DatabaseError, match="changed ASSOCIATED_WITH"):
        graph.store.table("associations")
