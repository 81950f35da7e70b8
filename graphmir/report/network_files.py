"""A network in the formats that other tools read."""

import io
import json
import re
from collections.abc import Callable
from typing import Any

import networkx as nx
import pandas as pd

from graphmir.model.text_table import cell_text, write_table

# XML has no way to write these characters.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def graphml(network: nx.MultiDiGraph) -> bytes:
    """GraphML has no lists, so they are written as JSON text."""
    flat = nx.MultiDiGraph(**_flat(network.graph))
    flat.add_nodes_from((_xml_text(key), _flat(node)) for key, node in network.nodes(data=True))
    # An edge's key becomes its id, which must be unique in the whole file.
    flat.add_edges_from(
        (_xml_text(start), _xml_text(end), f"e{number}", _flat(edge))
        for number, (start, end, edge) in enumerate(network.edges(data=True))
    )
    written = io.BytesIO()
    nx.write_graphml(flat, written, infer_numeric_types=True)
    return written.getvalue()


def cytoscape_json(network: nx.MultiDiGraph) -> bytes:
    """The JSON of Cytoscape and Cytoscape.js."""
    data = nx.cytoscape_data(network)
    # networkx writes a list of pairs, and Cytoscape expects an object.
    data["data"] = dict(data["data"])
    return json.dumps(data, ensure_ascii=False).encode()


def edge_list(network: nx.MultiDiGraph) -> bytes:
    """TSV with a row an edge: `source`, `target`, `type`, `weight`, then the edges' other properties."""
    rows = [{"source": start, "target": end} | edge for start, end, edge in network.edges(data=True)]
    table = pd.DataFrame(rows, columns=None if rows else ["source", "target", "type", "weight"], dtype=object)
    written = io.StringIO()
    write_table(table, written)
    return written.getvalue().encode()


WRITERS: dict[str, Callable[[nx.MultiDiGraph], bytes]] = {
    "graphml": graphml,
    "cytoscape": cytoscape_json,
    "tsv": edge_list,
}


def _flat(attributes: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value if isinstance(value, int | float) else _xml_text(cell_text(value))
        for name, value in attributes.items()
    }


def _xml_text(text: str) -> str:
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)
