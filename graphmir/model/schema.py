"""The columns of each table that the graph holds, and the one way they are cast and sorted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import pyarrow as pa

TEXT = pd.StringDtype("pyarrow", na_value=float("nan"))
INTEGER = pd.Int64Dtype()
FLOAT = "float64"
TEXTS = pd.ArrowDtype(pa.list_(pa.string()))
INTEGERS = pd.ArrowDtype(pa.list_(pa.int64()))


@dataclass(frozen=True)
class Schema:
    """A table's columns. `key` is unique; `kind` is the kind of source that the table stands for."""

    kind: str
    key: tuple[str, ...]
    columns: dict[str, Any]

    def only(self, columns: Sequence[str] | None) -> "Schema":
        """This schema cut down to `columns` and the key."""
        wanted = {*self.key, *(columns or self.columns)}
        return replace(self, columns={name: kind for name, kind in self.columns.items() if name in wanted})

    def cast(self, frame: pd.DataFrame | None = None) -> pd.DataFrame:
        """Give `frame` these columns and types, sorted by key. Absent values are null, absent lists empty."""
        frame = pd.DataFrame() if frame is None else frame.reset_index(drop=True)
        if unknown := set(frame.columns) - set(self.columns):
            raise ValueError(f"not columns of this table: {sorted(unknown)}")
        typed = pd.DataFrame({name: _column(frame, name, dtype) for name, dtype in self.columns.items()})
        return typed.sort_values(list(self.key), ignore_index=True)


def _column(frame: pd.DataFrame, name: str, dtype: Any) -> pd.Series:
    if isinstance(dtype, pd.ArrowDtype):
        kind = dtype.pyarrow_dtype
        given = name in frame and len(frame)
        lists = pa.array(frame[name], type=kind, from_pandas=True) if given else pa.nulls(len(frame), kind)
        return pd.Series(lists.fill_null(pa.scalar([], kind)), dtype=dtype)
    return frame[name].astype(dtype) if name in frame else pd.Series(index=frame.index, dtype=dtype)


NODE_TABLES = {
    # `accessions` are those of the miRNA's loci: empty for a name that miRBase does not know.
    "mirnas": Schema(
        "mirbase", ("name",), {"name": TEXT, "family": TEXT, "accessions": TEXTS, "aliases": TEXTS}
    ),
    "precursors": Schema(
        "mirbase",
        ("name",),
        {
            "name": TEXT,
            "mirna": TEXT,
            "accession": TEXT,
            "aliases": TEXTS,
            "chromosome": TEXT,
            "start": INTEGER,
            "end": INTEGER,
            "strand": TEXT,
            "cluster": TEXT,
        },
    ),
    "matures": Schema(
        "mirbase",
        ("name",),
        {"name": TEXT, "mirna": TEXT, "accession": TEXT, "aliases": TEXTS, "sequence": TEXT},
    ),
    # A disease is in MeSH when it has tree numbers: tree files carry no `mesh_id`.
    "diseases": Schema(
        "mesh", ("name",), {"name": TEXT, "mesh_id": TEXT, "tree_numbers": TEXTS, "synonyms": TEXTS}
    ),
    # `kind` is "mrna", "lncrna" or null, and gives the node its second label.
    "genes": Schema(
        "genes",
        ("name",),
        {
            "name": TEXT,
            "kind": TEXT,
            "ensembl_id": TEXT,
            "entrez_id": TEXT,
            "biotype": TEXT,
            "aliases": TEXTS,
        },
    ),
    "pathways": Schema("genesets", ("name",), {"name": TEXT, "description": TEXT}),
}

LINK_TABLES = {
    "is_a": Schema("mesh", ("child", "parent"), {"child": TEXT, "parent": TEXT}),
    "associations": Schema(
        "associations",
        ("source", "mirna", "disease"),
        {"mirna": TEXT, "disease": TEXT, "source": TEXT, "pmids": INTEGERS, "evidence": TEXTS},
    ),
    # `mature` is null where no arm is named. `evidence` is "strong", "weak", "predicted" or null.
    "targets": Schema(
        "targets",
        ("source", "mirna", "mature", "gene"),
        {
            "mirna": TEXT,
            "mature": TEXT,
            "gene": TEXT,
            "source": TEXT,
            "evidence": TEXT,
            "methods": TEXTS,
            "score": FLOAT,
            "pmids": INTEGERS,
        },
    ),
    "memberships": Schema(
        "genesets", ("source", "pathway", "gene"), {"gene": TEXT, "pathway": TEXT, "source": TEXT}
    ),
    # A user's matrix over `kind` "mirna" or "disease": each pair once, with `first` <= `second`.
    "similarities": Schema(
        "similarity",
        ("source", "kind", "first", "second"),
        {"kind": TEXT, "first": TEXT, "second": TEXT, "score": FLOAT, "source": TEXT},
    ),
}

TABLES = NODE_TABLES | LINK_TABLES
