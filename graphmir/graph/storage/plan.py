"""The steps that take the graph, in whatever state it is, to what the stored tables say.

A load, a write-back, the recovery from a kill, a repair and a migration all work this way.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmir.graph.storage import edge_steps, node_steps
from graphmir.graph.storage.blobs import Read, Shelf
from graphmir.graph.storage.draft import Scope
from graphmir.graph.storage.edge_matching import differing_edges, match_edges, users_properties
from graphmir.graph.storage.format_and_lock import KEYS
from graphmir.graph.storage.node_steps import ABSENT, NodeIds, joined_keys
from graphmir.graph.storage.steps import HEAP_A_BYTE, HEAP_AN_EDGE, Step
from graphmir.graph.storage.wanted import EdgeSet, NodeSet, Wanted
from graphmir.model.digest import row_hashes
from graphmir.model.edge_types import End
from graphmir.model.schema import among
from graphmir.model.store import Difference


class Plan:
    """Compares the graph with what is wanted within `scope`, and touches only what differs.

    `differences` say what that is, and `doomed` lists the user's properties on edges that will go. An edge
    may need a node that neither the graph nor the scope has: such `lost_nodes` come back with only a name.
    """

    def __init__(self, read: Read, before: Shelf, after: Shelf, scope: Scope) -> None:
        self.differences: list[Difference] = []
        self.doomed: list[dict[str, Any]] = []
        self.lost_nodes: list[Difference] = []
        self._read, self._scope, self._ids = read, scope, NodeIds(read)
        self._coming: dict[str, list[pd.Series]] = {}
        self._deletions: list[Step] = []
        self._nodes: list[Step] = []
        self._edges: list[Step] = []
        self._releases: list[Step] = []
        wanted = Wanted(before, after, scope)
        for nodes in wanted.nodes():
            self._plan_nodes(nodes)
        for edges in wanted.edges():
            self._plan_edges(edges)

    @property
    def steps(self) -> list[Step]:
        """In order. Nodes are released last, when no edge of ours holds them."""
        return [
            step
            for step in (*self._deletions, *self._nodes, *self._edges, *self._releases)
            if len(step.costs)
        ]

    def _plan_nodes(self, nodes: NodeSet) -> None:
        label, before, after = nodes.label, nodes.before, nodes.after
        old_keys, keys = joined_keys(before, KEYS[label]), joined_keys(after, KEYS[label])
        gone = self._ids.of(label, old_keys[~among(old_keys, keys)])
        self._releases.append(node_steps.releasing(label, gone[gone != ABSENT], list(before.columns)))
        if not len(after):
            return
        ids, is_new = self._ids.of(label, keys), ~_unchanged(before, after)
        missing = ids == ABSENT
        edited = np.zeros(len(after), bool)
        if self._scope.check_nodes:
            edited = node_steps.differing_nodes(self._read, label, after, ids)
        self._note_nodes(label, "missing", keys[missing & ~self._is_coming(label, keys)])
        self._note_nodes(label, "changed", keys[edited])
        self._coming.setdefault(label, []).append(keys[missing])
        cleared = dict.fromkeys(before.columns.difference(after.columns))
        self._nodes += node_steps.putting(label, after[missing | edited | is_new].assign(**cleared))

    def _plan_edges(self, edges: EdgeSet) -> None:
        link, rows = edges.link, edges.after
        starts, ends = (self._end_ids(rows, end) for end in (link.start, link.end))
        matching = match_edges(self._read, edges, starts, ends)
        missing, changed = matching.ids == ABSENT, matching.loose.copy()
        doubtful = ~missing & ~changed
        # Only a table with a key has each row paired with its very own edge.
        if doubtful.any() and link.schema and not self._scope.check_edges:
            doubtful &= ~_unchanged(edges.before, rows)
        changed[doubtful] = differing_edges(self._read, edges, _taken(rows, doubtful), matching.ids[doubtful])

        if len(matching.extra):
            self._plan_deletion(edges, matching.extra)
        if changed.any():
            self._note_edges(edges, "changed", changed)
            self._edges.append(
                edge_steps.changing(link, matching.ids[changed], rows[changed], edges.properties)
            )
        if missing.any():
            self._note_edges(edges, "missing", missing)
            self._edges.append(edge_steps.creating(link, _taken(rows, missing), edges.owner))

    def _plan_deletion(self, edges: EdgeSet, ids: NDArray[np.int64]) -> None:
        kind = edges.link.name
        ((first, second, size),) = self._read(
            f"{edge_steps.BY_ID} RETURN startNode(r).name, endNode(r).name, "
            "CASE WHEN r.values IS :: LIST<ANY> NOT NULL THEN size(r.values) ELSE 0 END",
            ids=[int(ids[0])],
            type=kind,
        )
        owner = "".join(edges.owner.values())
        self.differences.append(Difference(f"{kind} edge", owner, "extra", len(ids), f"{first} -> {second}"))
        self.doomed += users_properties(self._read, edges, ids)
        self._deletions.append(edge_steps.deleting(edges.link, ids, HEAP_AN_EDGE + size * HEAP_A_BYTE))

    def _end_ids(self, rows: pd.DataFrame, end: End) -> NDArray[np.int64]:
        keys = joined_keys(rows, end.columns)
        ids = self._ids.of(end.label, keys)
        absent = keys.reset_index(drop=True)[ids == ABSENT].drop_duplicates()
        if len(lost := absent[~self._is_coming(end.label, absent)]):
            self._note_nodes(end.label, "missing", lost)
            self.lost_nodes.append(self.differences[-1])
            self._coming.setdefault(end.label, []).append(lost)
            names = rows[list(end.columns)].iloc[lost.index].set_axis(KEYS[end.label], axis="columns")
            self._nodes += node_steps.putting(end.label, names)
        return ids

    def _is_coming(self, label: str, keys: pd.Series) -> NDArray[np.bool_]:
        return among(keys, pd.concat(self._coming.get(label, [keys.iloc[:0]]))).to_numpy()

    def _note_nodes(self, label: str, fault: str, keys: pd.Series) -> None:
        if len(keys):
            example = keys.iloc[0].replace("\x1f", " ")
            self.differences.append(Difference(f"{label} node", "", fault, len(keys), example))

    def _note_edges(self, edges: EdgeSet, fault: str, chosen: NDArray[np.bool_]) -> None:
        link, at = edges.link, int(chosen.argmax())
        example = " -> ".join(str(edges.after[end.columns[-1]].iloc[at]) for end in (link.start, link.end))
        owner = "".join(edges.owner.values())
        self.differences.append(Difference(f"{link.name} edge", owner, fault, int(chosen.sum()), example))


def _unchanged(before: pd.DataFrame, after: pd.DataFrame) -> NDArray[np.bool_]:
    """Which rows of `after` were just so `before`."""
    if before is after:
        return np.ones(len(after), bool)
    if not len(before) or not before.dtypes.equals(after.dtypes):
        return np.zeros(len(after), bool)
    return pd.Index(row_hashes(after)).isin(row_hashes(before))


def _taken(rows: pd.DataFrame, chosen: NDArray[np.bool_]) -> pd.DataFrame:
    """Without a copy where all are chosen."""
    return rows if chosen.all() else rows[chosen]
