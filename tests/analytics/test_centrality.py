import networkx as nx
import pytest

from graphmir.analytics.centrality import node_statistics


def test_two_triangles_and_a_bridge():
    network = nx.MultiDiGraph(["ab", "ab", "ba", "bc", "ca", "cd", "de", "ef", "fd", "aa"])
    table = node_statistics(network).set_index("node")
    assert table.index[:2].tolist() == ["c", "d"]
    assert table["degree"].to_dict() == {"a": 2, "b": 2, "c": 3, "d": 3, "e": 2, "f": 2}
    # Of the ten pairs of other nodes, c lies between a or b and d, e or f.
    assert table.loc["c", "betweenness"] == pytest.approx(6 / 10)
    assert table.loc["a", "betweenness"] == 0
    assert table["module"].to_dict() == {"a": 1, "b": 1, "c": 1, "d": 2, "e": 2, "f": 2}


def test_a_lone_node():
    network = nx.MultiDiGraph()
    network.add_node("a", label="MiRNA")
    assert node_statistics(network).to_numpy().tolist() == [["a", "MiRNA", 0, 0.0, 1]]
