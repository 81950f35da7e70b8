"""Only what differs is written, and a write in batches ends whole wherever it is cut."""

import itertools
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmir.graph.storage.edge_matching import _pair
from graphmir.graph.storage.whole_reads import read_as_it_is
from graphmir.model.errors import DatabaseError
from graphmir.workflows.core.session import Session
from graphmir.workflows.exploring.query import query
from graphmir.workflows.loading.load import load, unload
from tests.graphs import snapshot
from tests.small_graph import PAIRS, TARGETS, cypher, in_batches, perturbs, save, small_cohort

OLD = TARGETS.assign(score=[1.0, 2.0])
NEW = pd.DataFrame(
    {"mirna": ["hsa-miR-9001-5p", "hsa-miR-9003-3p"], "gene": ["AAA", "CCC"], "score": [5.0, 3.0]}
)


def whole(session):
    """The graph and the list of its stored tables, but for the times of runs."""
    stored = session.connection.read("MATCH (n:Stored) RETURN n.owner, n.name ORDER BY n.owner, n.name")
    return snapshot(session, ("Graphmir", "Stored", "Run")), stored, list(session.store.runs())


def test_rows_that_stay_are_not_written_again(graph):
    rows = pd.DataFrame({"mirna": "hsa-miR-9001-5p", "gene": ["AAA", "BBB", "CCC"], "score": [1.0, 2.0, 3.0]})
    load(graph, "targets", rows)
    cypher(graph, "MATCH ()-[r:TARGETS]->(g) SET r.was = g.name")
    load(graph, "targets", rows.assign(gene=["AAA", "BBB", "DDD"], score=[1.0, None, 4.0]), replace=True)
    assert cypher(graph, "MATCH ()-[r:TARGETS]->(g) RETURN g.name, r.score, r.was ORDER BY g.name") == [
        ["AAA", 1.0, "AAA"],
        ["BBB", None, "BBB"],
        ["DDD", 4.0, None],
    ]


@given(*[st.lists(st.tuples(st.integers(-1, 2), st.sampled_from(["a", "b", None])), min_size=1)] * 2)
def test_rows_are_paired_as_often_as_both_sides_have_them(first, second):
    frames = (
        pd.DataFrame(rows, columns=["node", "text"]).astype({"text": "str"}) for rows in (first, second)
    )
    left, right = _pair(*frames, ["node", "text"])
    assert [first[at] for at in left] == [second[at] for at in right]
    assert len({*left}) == len({*right}) == len(left) == (Counter(first) & Counter(second)).total()


def test_batches_write_what_one_transaction_does(graph):
    def build():
        load(graph, "targets", OLD)
        small_cohort(graph)
        save(graph, "networks:LAB", "targets", cohort="LAB", **perturbs("LAB", "AAA", "BBB"))
        built = whole(graph)
        unload(graph, "targets", "LAB")
        assert snapshot(graph, ("Graphmir",)) == []
        return built

    expected = build()
    with in_batches():
        assert build() == expected


@pytest.mark.slow
def test_a_write_cut_at_any_batch_is_finished_or_undone(graph):
    def reset():
        load(graph, "targets", OLD, replace=True)
        save(graph, "ranking", "targets", edges={"predicted": PAIRS})

    load(graph, "associations", PAIRS)
    reset()
    old = whole(graph)
    load(graph, "targets", NEW, replace=True)
    new, endings = whole(graph), []
    for cut in itertools.count():
        reset()
        try:
            with in_batches(dying_at=cut):
                load(graph, "targets", NEW, replace=True)
            break
        except DatabaseError as error:
            ending = "new" if "will finish it" in str(error) else "old"
        assert whole(graph) == {"old": old, "new": new}[ending], cut
        endings.append(ending)
    assert endings == ["old"] * 3 + ["new"] * (len(endings) - 3)
    assert len(endings) > 10


def test_the_source_shows_the_write_and_no_command_sees_half_of_it(graph, workspace):
    load(graph, "targets", OLD)
    with in_batches(dying_at=4), pytest.raises(DatabaseError, match="next graphmir command will finish"):
        load(graph, "targets", NEW, replace=True)
    state = "MATCH (s:Source) RETURN s.writing AS writing, COUNT { ()-[:TARGETS]->() } AS edges"
    assert read_as_it_is(graph.connection, state)[0].values() == [True, 1]
    with Session(workspace) as other:
        assert query(other, state).to_numpy().tolist() == [[None, 2]]


def test_a_read_that_a_write_overlaps_is_made_again(graph, workspace):
    load(graph, "targets", OLD)
    seen = []

    def count(transaction):
        seen.append(transaction.run("RETURN COUNT { ()-[:TARGETS]->() }").single()[0])
        if len(seen) == 1:
            with Session(workspace) as other:
                load(other, "targets", OLD.head(1), replace=True)
        return seen[-1]

    assert graph.connection.transact(count, write=False) == 1
    assert seen == [2, 1]
