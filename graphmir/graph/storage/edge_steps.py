"""The statements that create, change and delete edges. Each column travels as one list."""

from dataclasses import dataclass
from typing import Any, Self

import neo4j
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmir.graph.storage.format_and_lock import KEYS
from graphmir.graph.storage.steps import (
    EDGES_A_BATCH,
    HEAP_AN_EDGE,
    Step,
    as_maps,
    node_pattern,
    row_costs,
    values,
)
from graphmir.model.edge_types import EdgeType, End
from graphmir.model.errors import DatabaseError

# The edge `r` of each of `$ids`, which are numbered by `i`.
BY_ID = "UNWIND range(0, size($ids) - 1) AS i MATCH ()-[r]->() WHERE id(r) = $ids[i] AND type(r) = $type"


def sent_columns(rows: pd.DataFrame, properties: list[str]) -> tuple[dict[str, str], dict[str, Any]]:
    """For each property the Cypher that gives its value in row `i`, and the parameters that this needs."""
    expressions, parameters = dict.fromkeys(properties, "null"), {}
    for at, name in enumerate(properties):
        if name in rows and (column := values(rows[name])).count(None) < len(column):
            expressions[name], parameters[f"column{at}"] = f"$column{at}[i]", column
    return expressions, parameters


@dataclass(frozen=True, eq=False)
class _Ends:
    """The nodes at one end of some edges: the `keys` of the distinct ones, and each edge's place in them."""

    keys: list[dict[str, Any]]
    places: NDArray[np.int64]

    @classmethod
    def of(cls, edges: pd.DataFrame, end: End) -> Self:
        keys = edges[list(end.columns)].set_axis(KEYS[end.label], axis="columns")
        places = keys.groupby(list(keys.columns), sort=False, dropna=False).ngroup()
        return cls(as_maps(keys[~places.duplicated()]), places.to_numpy())

    def sent(self, side: str, rows: NDArray[np.int64]) -> dict[str, list[Any]]:
        """The parameters for the edges in these rows."""
        needed, places = np.unique(self.places[rows], return_inverse=True)
        return {f"{side}s": [self.keys[at] for at in needed.tolist()], f"{side}_at": places.tolist()}


def creating(link: EdgeType, edges: pd.DataFrame, owner: dict[str, str]) -> Step:
    """Create one edge a row, each also with the property `owner`."""
    starts, ends = _Ends.of(edges, link.start), _Ends.of(edges, link.end)
    order = _in_tiles(starts, ends)
    properties = edges.drop(columns=link.columns).take(order)

    def write(transaction: neo4j.Transaction, rows: slice) -> None:
        nodes = starts.sent("start", order[rows]) | ends.sent("end", order[rows])
        _create(transaction, link, nodes, properties.iloc[rows], owner)

    return Step(f"Writing {link.name}", _costs(edges, link), write, parallel=True)


def changing(link: EdgeType, ids: NDArray[np.int64], edges: pd.DataFrame, properties: list[str]) -> Step:
    """Set our `properties` on these edges, and leave any others."""

    def write(transaction: neo4j.Transaction, rows: slice) -> None:
        expressions, columns = sent_columns(edges.iloc[rows], properties)
        changes = ", ".join(f"r.`{name}` = {value}" for name, value in expressions.items())
        transaction.run(f"{BY_ID} SET {changes}", columns, ids=ids[rows].tolist(), type=link.name).consume()

    return Step(f"Changing {link.name}", _costs(edges, link), write, parallel=True)


def deleting(link: EdgeType, ids: NDArray[np.int64], cost: int) -> Step:
    """Delete these edges, each of which takes `cost` in the heap."""

    def write(transaction: neo4j.Transaction, rows: slice) -> None:
        transaction.run(f"{BY_ID} DELETE r", ids=ids[rows].tolist(), type=link.name).consume()

    return Step(f"Deleting {link.name}", np.full(len(ids), cost), write, parallel=True)


def _costs(edges: pd.DataFrame, link: EdgeType) -> NDArray[np.int64]:
    properties = edges.drop(columns=link.columns)
    return row_costs(properties, HEAP_AN_EDGE + 150 * max(0, properties.shape[1] - 6))


def _in_tiles(starts: _Ends, ends: _Ends) -> NDArray[np.int64]:
    """An order in which each batch is a square tile of the grid of start and end nodes.

    Neo4j pays for every node that a transaction touches, and a square has the fewest for its edges.
    """
    batches = len(starts.places) / EDGES_A_BATCH
    bands = max(1, round(np.sqrt(batches * len(starts.keys) / len(ends.keys))))
    band = starts.places * bands // len(starts.keys)
    return np.argsort(band * len(ends.keys) + ends.places, kind="stable")


def _create(
    transaction: neo4j.Transaction,
    link: EdgeType,
    nodes: dict[str, list[Any]],
    rows: pd.DataFrame,
    owner: dict[str, str],
) -> None:
    """Look each distinct node up once."""
    expressions, columns = sent_columns(rows, list(rows.columns))
    properties = [f"`{name}`: {value}" for name, value in expressions.items() if value != "null"]
    properties += [f"{name}: $owner.{name}" for name in owner]
    lookups = [
        f"COLLECT {{ UNWIND ${side}s AS key MATCH {node_pattern(end.label, 'key')} RETURN n }} AS {side}s"
        for side, end in (("start", link.start), ("end", link.end))
    ]
    # A missing node would shorten its list and shift every later row, hence the check of sizes.
    cypher = (
        f"WITH {', '.join(lookups)} WHERE size(starts) = size($starts) AND size(ends) = size($ends) "
        "UNWIND range(0, size($start_at) - 1) AS i "
        "WITH i, starts[$start_at[i]] AS a, ends[$end_at[i]] AS b "
        f"CREATE (a)-[:{link.name} {{{', '.join(properties)}}}]->(b)"
    )
    summary = transaction.run(cypher, nodes | columns, owner=owner).consume()
    if summary.counters.relationships_created != len(rows):
        raise DatabaseError(
            f"A {link.start.label} or {link.end.label} node that graphmir made was deleted or renamed "
            "during the write. Run `graphmir repair`."
        )
