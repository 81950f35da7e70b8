"""Hubs, bridges and modules of a network.

Edges count as present or absent, without direction: weights of different types are on different scales.
"""

import networkx as nx
import pandas as pd

# Exact betweenness takes nodes x edges steps, so a larger network's is estimated from this many nodes.
MOST_EXACT_NODES = 1000


def node_statistics(network: nx.Graph) -> pd.DataFrame:
    """Each node's `degree` (its neighbours), `betweenness` (0 to 1) and `module`, hubs first.

    Modules are Louvain communities (Blondel et al. 2008) from a fixed seed, numbered from the largest.
    """
    simple = nx.Graph()
    simple.add_nodes_from(sorted(network))
    simple.add_edges_from(sorted((first, second) for first, second in network.edges() if first != second))
    # Numbered nodes make the sets inside Louvain's method, and so its result, the same in every process.
    numbered = nx.convert_node_labels_to_integers(simple)
    sampled = MOST_EXACT_NODES if len(simple) > MOST_EXACT_NODES else None
    modules = sorted(
        nx.community.louvain_communities(numbered, seed=0), key=lambda found: (-len(found), min(found))
    )
    table = pd.DataFrame(
        {
            "node": pd.Series(list(simple), dtype="str"),
            "label": pd.Series([network.nodes[node].get("label") for node in simple], dtype="str"),
            "degree": pd.Series(dict(numbered.degree), dtype=int),
            "betweenness": pd.Series(nx.betweenness_centrality(numbered, sampled, seed=0), dtype=float),
            "module": pd.Series(
                {node: number for number, found in enumerate(modules, 1) for node in found}, dtype=int
            ),
        }
    )
    return table.sort_values(["degree", "betweenness"], ascending=False, kind="stable", ignore_index=True)
