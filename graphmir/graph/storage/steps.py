"""A write as steps that can be cut anywhere, and what each costs in Neo4j's heap."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import neo4j
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from graphmir.graph.storage.format_and_lock import KEYS

# The bytes that Neo4j holds until the commit. A byte array is held in the request, the transaction's
# state and the store's records at once.
HEAP_AN_EDGE = 2_800
HEAP_A_NODE = 4_000
HEAP_A_BYTE = 5

HEAP_A_STATEMENT = 50_000 * HEAP_AN_EDGE
# A larger batch outgrows the processor's cache, and each of its edges takes longer.
EDGES_A_BATCH = 8_000


@dataclass(frozen=True, eq=False)
class Step:
    """Work on rows. `write` does a slice of them, and `costs` is the heap that each takes.

    Slices of a `parallel` step can be written at once.
    """

    title: str
    costs: NDArray[np.int64]
    write: Callable[[neo4j.Transaction, slice], object]
    parallel: bool = False


def slices(costs: NDArray[np.int64], most: int) -> Iterator[slice]:
    """Cut rows into runs that cost about `most` each."""
    if len(costs):
        starts = np.flatnonzero(np.diff((np.cumsum(costs) - costs) // most, prepend=-1))
        yield from (slice(*ends) for ends in pairwise([*starts.tolist(), len(costs)]))


def row_costs(rows: pd.DataFrame, base: int) -> NDArray[np.int64]:
    """`base` for each row, and more for its bytes, which for expression are most of the cost."""
    size = int(rows.memory_usage(index=False).sum()) // max(1, len(rows))
    return np.full(len(rows), base + size * HEAP_A_BYTE)


def values(column: pd.Series) -> list[Any]:
    """A column as Bolt values. Null, NaN and an empty list are None, which Neo4j stores as no property."""
    array = pa.array(column, from_pandas=True)
    if pa.types.is_list(array.type):
        array = pc.if_else(pc.greater(pc.list_value_length(array), 0), array, None)
    return [None] * len(array) if array.null_count == len(array) else array.to_pylist()


def as_maps(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as Bolt maps."""
    columns = [values(column) for _, column in frame.items()]
    return [dict(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True)]


def node_pattern(label: str, row: str) -> str:
    """The node `n` whose key is in the map `row`."""
    return f"(n:{label} {{{', '.join(f'{name}: {row}.{name}' for name in KEYS[label])}}})"


def same_value(first: str, second: str) -> str:
    """Cypher's equality, but with null equal to null."""
    return f"coalesce({first} = {second}, {first} IS NULL AND {second} IS NULL)"
