"""A labelled matrix of numbers, read a block at a time so that its text is never held whole."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from graphmir.loaders import limits
from graphmir.loaders.table.delimited import arrow_table, find_separator, head_of, parse_text, standard_form
from graphmir.loaders.table.grid import COMMENT_MARKS, Grid, skipped_rows, tidy
from graphmir.loaders.table.matrix_layout import Layout, bare_layout, find_layout
from graphmir.loaders.table.numbers import MISSING, check_finite, to_numbers
from graphmir.loaders.table.sheets import as_text, file_form, parquet_grid, read_grid, read_parquet
from graphmir.loaders.table.stream import text_chunks
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT

_BLOCK_BYTES = 4 << 20
_THREADS = 4


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values` is `rows` x `columns`, NaN where missing and never infinite. Labels may repeat.

    `corner` heads the row labels, and `lines` has each row's line. `annotations` holds the other columns
    that are not values, such as a symbol or a length, as text. `subheader` is each column's entry in a second
    header row, as Firehose writes one. `skipped` has the rows with no label, and a row of totals.
    """

    path: Path
    corner: str
    rows: list[str]
    columns: list[str]
    values: NDArray[Any]
    lines: NDArray[np.int64]
    annotations: pd.DataFrame
    subheader: list[str] | None
    skipped: pd.DataFrame
    notes: list[str]


@dataclass(frozen=True)
class _Block:
    lines: NDArray[np.int64]
    texts: dict[int, pa.Array]
    values: NDArray[Any]


def read_matrix(file: Path | Grid, dtype: DTypeLike = np.float32, *, labelled: bool = True) -> Matrix:
    """Read a matrix. Unless it is `labelled` it has only numbers, and its rows and columns count from 1."""
    dtype, lay_out = np.dtype(dtype), find_layout if labelled else bare_layout
    if isinstance(file, Grid) or (form := file_form(file)) == "workbook":
        grid = file if isinstance(file, Grid) else read_grid(file)
        layout = lay_out(grid)
        return _assemble(grid, layout, [_from_grid(grid, layout, dtype)], dtype)
    if form == "parquet":
        table = read_parquet(file, limits.MATRIX_CELLS)
        head = parquet_grid(table.slice(0, 60), file)
        layout = lay_out(head)
        return _assemble(head, layout, _from_parquet(table, file, layout, dtype), dtype)
    blocks = _text_blocks(file)
    _, data = next(blocks, (1, b""))
    start = head_of(data)
    separator = find_separator(start, file)
    head = parse_text(standard_form(start, separator), file, separator)
    if not len(head):
        raise InputError(f"{file.name}: the file is empty.")
    layout = lay_out(head)
    body = chain([(layout.first_line, data.split(b"\n", layout.first_line - 1)[-1])], blocks)
    return _assemble(head, layout, _from_text(body, head, layout, dtype), dtype)


def _text_blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """Arrow pays a price for each column of a block, so wide files get larger blocks."""
    held: list[bytes] = []
    first = size = 0
    for line, chunk in text_chunks(path):
        if size >= _BLOCK_BYTES and (line - first >= 500 or size >= 8 * _BLOCK_BYTES):
            yield first, b"".join(held)
            held, size = [], 0
        first = first if held else line
        held.append(chunk)
        size += len(chunk)
    if held:
        yield first, b"".join(held)


def _from_text(
    blocks: Iterable[tuple[int, bytes]], head: Grid, layout: Layout, dtype: np.dtype
) -> Iterator[_Block]:
    separator, numeric = str(head.separator), set(layout.numeric)
    width = int(np.bincount(head.widths).argmax())
    types = [
        pa.from_numpy_dtype(dtype) if at in numeric else pa.string() for at in range(max(width, layout.width))
    ]

    def parse(first: int, data: bytes) -> _Block:
        data = standard_form(data, separator)
        try:
            table = arrow_table(data, separator, types, null_values=MISSING, decimal_point=layout.mark or ".")
            if len(table) == data.count(b"\n") and max(layout.text, default=0) < len(types):
                return _from_arrow(table, first, head.path, layout, dtype)
        except pa.ArrowInvalid:
            pass
        # Arrow names neither the line at fault nor the cause, and reading the cells as text does.
        return _from_grid(parse_text(data, head.path, separator, first), layout, dtype)

    threads = min(_THREADS, pa.cpu_count())
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[_Block]] = deque()
        for first, data in blocks:
            pending.append(pool.submit(parse, first, data))
            if len(pending) > threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _from_parquet(table: pa.Table, path: Path, layout: Layout, dtype: np.dtype) -> Iterator[_Block]:
    kinds = {table.schema.field(at).type for at in layout.numeric}
    if all(pa.types.is_floating(kind) or pa.types.is_integer(kind) for kind in kinds):
        yield _from_arrow(table, 2, path, layout, dtype)
    else:
        yield _from_grid(parquet_grid(table, path), layout, dtype)


def _from_arrow(table: pa.Table, first: int, path: Path, layout: Layout, dtype: np.dtype) -> _Block:
    batches = table.select(layout.numeric).to_batches()
    parts = [batch.to_tensor(null_to_nan=True).to_numpy() for batch in batches]
    texts = {at: tidy(as_text(table[at], path).combine_chunks()) for at in _text_columns(layout)}
    return _Block(first + np.arange(len(table)), texts, _narrowed(np.concatenate(parts), dtype))


def _from_grid(grid: Grid, layout: Layout, dtype: np.dtype) -> _Block:
    rows = np.flatnonzero((grid.lines >= layout.first_line) & ~grid.comments())
    beyond = max(layout.width, *(at + 1 for at in layout.text), 0)
    uneven = (grid.widths[rows] < layout.width) | (
        grid.filled()[rows, beyond:].any(axis=1) & bool(grid.separator)
    )
    if uneven.any():
        row = rows[uneven.argmax()]
        raise InputError(
            f"{grid.path.name}, line {grid.lines[row]}: {grid.widths[row]} cells, where the other rows have "
            f"{beyond}. Mend the row; if it is the last one, the file may be cut off."
        )
    lines = grid.lines[rows]
    cells = tidy(grid.take(rows, layout.numeric))
    values = to_numbers(cells, lambda cell: _place(cell, lines, grid.path, layout), layout.mark)
    empty = pa.array([""] * len(rows), pa.string())
    texts = {at: grid.column(at, rows) if at < grid.width else empty for at in _text_columns(layout)}
    return _Block(lines, texts, _narrowed(values.reshape(len(rows), len(layout.numeric)), dtype))


def _assemble(head: Grid, layout: Layout, blocks: Iterable[_Block], dtype: np.dtype) -> Matrix:
    path, width = head.path, len(layout.numeric)
    # A bytearray grows in place, where joining the blocks at the end would need twice the memory.
    buffer, lines, rows, skipped = bytearray(), [], [], []
    annotations: dict[int, list[str]] = {at: [] for at in layout.text}
    for block in blocks:
        check_finite(block.values, lambda cell: _place(cell, block.lines, path, layout))  # noqa: B023
        labels = ["-"] * len(block.lines) if layout.label is None else block.texts[layout.label].to_pylist()
        reasons = np.array([_not_data(label) for label in labels], dtype=object)
        blank = np.isnan(block.values).all(axis=1) & ((reasons != "") | (layout.label is None))
        kept, dropped = (reasons == "") & ~blank, (reasons != "") & ~blank
        named = np.array(labels, dtype=object)
        skipped.append(skipped_rows(path.name, block.lines[dropped], reasons[dropped], named[dropped]))
        buffer += (block.values if kept.all() else block.values[kept]).tobytes()
        limits.MATRIX_CELLS.check(len(buffer) // dtype.itemsize, path.name)
        lines.append(block.lines[kept])
        rows += named[kept].tolist()
        for at, texts in annotations.items():
            texts += block.texts[at].filter(kept).to_pylist()
    if not rows:
        raise InputError(f"{path.name}: there are no labelled rows below the header.")
    described = pd.DataFrame({layout.names[at]: texts for at, texts in annotations.items()}, dtype=TEXT)
    return Matrix(
        path=path,
        corner="" if layout.label is None else layout.names[layout.label],
        rows=[str(row + 1) for row in range(len(rows))] if layout.label is None else rows,
        columns=[layout.names[at] for at in layout.numeric],
        values=np.frombuffer(buffer, dtype).reshape(-1, width),
        lines=np.concatenate(lines),
        annotations=described.mask(described == "").reindex(range(len(rows))),
        subheader=layout.subheader and [layout.subheader[at] for at in layout.numeric],
        skipped=pd.concat(skipped, ignore_index=True),
        notes=head.notes,
    )


def _not_data(label: str) -> str:
    if not label:
        return "no name"
    if label.startswith(COMMENT_MARKS):
        return "a comment or a spreadsheet's error"
    return "a row of totals" if label.casefold() in ("total", "totals", "sum", "grand total") else ""


def _text_columns(layout: Layout) -> list[int]:
    return layout.text if layout.label is None else [layout.label, *layout.text]


def _narrowed(values: NDArray[Any], dtype: np.dtype) -> NDArray[Any]:
    # A value too large for `dtype` becomes infinite, and is refused as such.
    with np.errstate(over="ignore"):
        return values.astype(dtype, copy=False)


def _place(cell: int, lines: NDArray[np.int64], path: Path, layout: Layout) -> str:
    row, column = divmod(cell, len(layout.numeric))
    at = layout.numeric[column]
    return f"{path.name}, line {lines[row]}, column {at + 1} ({layout.names[at]})"
