"""Tables kept whole in the graph, as Parquet in base64 on `Stored` nodes.

They are the record of what was loaded and computed. Every other node and edge of ours follows from them.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import neo4j
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from graphmir.graph.storage.steps import HEAP_A_BYTE, HEAP_A_NODE, Step
from graphmir.model.errors import DatabaseError

Read = Callable[..., Sequence[Any]]
Tables = dict[str, pd.DataFrame]

# While a write goes in batches, these open the owners of its new tables and of those that they replace.
STAGED, BEFORE = "staged|", "before|"

# A click on the label in Browser fetches 25 nodes. Its table shows text of this size at once, and takes
# over ten times as long with bytes.
_CHUNK = 32 * 2**10


class Shelf:
    """Tables by owner and name: those `held` in memory, else the stored ones.

    The owners that were `set_aside` are read as they were before the write that is under way.
    """

    def __init__(self, read: Read, set_aside: Collection[str] = ()) -> None:
        self.held: dict[str, Tables] = {}
        self._read = read
        self._set_aside = set_aside
        self._remembered: dict[str, Tables] = {}

    def has_its_own(self, owner: str) -> bool:
        """Whether this owner's tables may be other than the stored ones."""
        return owner in self.held or owner in self._set_aside

    def small(self, owner: str, name: str) -> pd.DataFrame:
        """As `get`, for an owner of small tables that are often asked for. They are all read once."""
        if owner not in self.held and owner not in self._remembered:
            self._remembered[owner] = self.tables(owner)
        return (self._remembered | self.held)[owner].get(name, pd.DataFrame())

    def tables(self, owner: str, names: Sequence[str] | None = None) -> Tables:
        """Those of these tables that `owner` has, or all of them, in the order they were stored."""
        if owner in self.held:
            return {name: rows for name, rows in self.held[owner].items() if names is None or name in names}
        chunks: dict[str, bytearray] = {}
        for name, data in self._read(
            # The index is used only if each of its properties has a condition.
            "MATCH (n:Stored {owner: $owner}) WHERE n.chunk IS NOT NULL "
            f"AND n.name {'IS NOT NULL' if names is None else 'IN $names'} "
            "WITH n ORDER BY n.position, n.chunk RETURN n.name, coalesce(n.base64, n.bytes)",
            owner=BEFORE + owner if owner in self._set_aside else owner,
            names=names,
        ):
            # Format 1 has bytes.
            chunk = b64decode(data) if isinstance(data, str) else data
            chunks.setdefault(name, bytearray()).extend(chunk)
        return {name: _from_parquet(chunks.pop(name)) for name in list(chunks)}

    def get(self, owner: str, name: str) -> pd.DataFrame:
        """One table, which is empty if there is none."""
        return self.tables(owner, [name]).get(name, pd.DataFrame())

    def table(self, owner: str, name: str) -> pd.DataFrame:
        """One table that must be there."""
        if not (found := self.tables(owner, [name])):
            raise DatabaseError(
                f"The stored table {name!r} of {owner!r} is gone. If another command has just changed the "
                "graph, run this one again. If `Stored` nodes were deleted, restore a backup."
            )
        return found[name]


class Packed:
    """The tables of some owners as chunks of Parquet."""

    def __init__(self, owners: Mapping[str, Tables]) -> None:
        self._chunks: list[tuple[dict[str, Any], pa.Buffer]] = []
        for owner, tables in owners.items():
            for position, (name, table) in enumerate(tables.items()):
                data = _to_parquet(table)
                for chunk, start in enumerate(range(0, data.size, _CHUNK)):
                    place = {"owner": owner, "name": name, "position": position, "chunk": chunk}
                    self._chunks.append((place, data[start : start + _CHUNK]))

    def storing(self, prefix: str = "") -> Step:
        """Create the nodes, with `prefix` before each owner."""

        def write(transaction: neo4j.Transaction, rows: slice) -> None:
            nodes = [
                place | {"owner": prefix + place["owner"], "size": data.size, "base64": _as_text(data)}
                for place, data in self._chunks[rows]
            ]
            transaction.run("UNWIND $nodes AS node CREATE (n:Stored) SET n = node", nodes=nodes).consume()

        return Step("Storing tables", _costs([data.size for _, data in self._chunks]), write)


def dropping(read: Read, owners: Collection[str]) -> Step:
    """Delete the tables of these owners, and whatever a write in batches has staged or set aside."""
    found = read(
        "MATCH (n:Stored) "
        "WHERE n.owner IN $owners OR any(prefix IN $prefixes WHERE n.owner STARTS WITH prefix) "
        "RETURN id(n), coalesce(n.size, size(n.bytes))",
        owners=list(owners),
        prefixes=[STAGED, BEFORE],
    )

    def write(transaction: neo4j.Transaction, rows: slice) -> None:
        cypher = "UNWIND $ids AS one MATCH (n) WHERE id(n) = one AND 'Stored' IN labels(n) DETACH DELETE n"
        transaction.run(cypher, ids=[one for one, _ in found[rows]]).consume()

    return Step("Clearing old tables", _costs([size for _, size in found]), write)


def swap_in(transaction: neo4j.Transaction, owners: Collection[str]) -> None:
    """Set these owners' tables aside, and put the staged ones in their place."""
    for old, new in (("", BEFORE), (STAGED, "")):
        transaction.run(
            "UNWIND $owners AS owner MATCH (n:Stored {owner: $old + owner}) SET n.owner = $new + owner",
            owners=list(owners),
            old=old,
            new=new,
        ).consume()


def _as_text(data: pa.Buffer) -> str:
    return b64encode(data).decode()


def _costs(sizes: list[int]) -> np.ndarray:
    """Base64 takes four characters for three bytes."""
    return np.array(sizes, np.int64) * 4 // 3 * HEAP_A_BYTE + HEAP_A_NODE


def _to_parquet(table: pd.DataFrame) -> pa.Buffer:
    arrow = pa.Table.from_pandas(table)
    # Trying a dictionary on measurements only costs time.
    repeating = [
        field.name
        for field in arrow.schema
        if not (pa.types.is_floating(field.type) or pa.types.is_large_binary(field.type))
    ]
    sink = pa.BufferOutputStream()
    pq.write_table(arrow, sink, compression="zstd", use_dictionary=repeating, write_statistics=False)
    return sink.getvalue()


def _from_parquet(data: bytearray) -> pd.DataFrame:
    def stays_arrow(kind: pa.DataType) -> pd.ArrowDtype | None:
        if pa.types.is_list(kind):
            return pd.ArrowDtype(pa.list_(kind.value_type))
        return pd.ArrowDtype(kind) if pa.types.is_large_binary(kind) else None

    return pq.ParquetFile(pa.BufferReader(pa.py_buffer(data))).read().to_pandas(types_mapper=stays_arrow)
