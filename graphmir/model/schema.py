"""The columns of a table that the graph holds, and the one way they are cast and sorted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pd.StringDtype("pyarrow", na_value=float("nan"))
INTEGER = pd.Int64Dtype()
BOOLEAN = pd.BooleanDtype()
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


def among(cells: pd.Series, values: pd.Series | pd.Index) -> pd.Series:
    """`cells.isin(values)` for text, without pandas' loop in Python over `values`."""
    texts, known = (pa.array(part, pa.large_string(), from_pandas=True) for part in (cells, values))
    return pd.Series(pc.is_in(texts, known, skip_nulls=True).to_numpy(zero_copy_only=False), cells.index)


def _column(frame: pd.DataFrame, name: str, dtype: Any) -> pd.Series:
    if isinstance(dtype, pd.ArrowDtype):
        kind = dtype.pyarrow_dtype
        given = name in frame and len(frame)
        lists = pa.array(frame[name], type=kind, from_pandas=True) if given else pa.nulls(len(frame), kind)
        return pd.Series(lists.fill_null(pa.scalar([], kind)), dtype=dtype)
    return frame[name].astype(dtype) if name in frame else pd.Series(index=frame.index, dtype=dtype)
