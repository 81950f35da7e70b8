"""A matrix's rows, a block at a time, so that its text is never held whole."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from graphmir.loaders.table.delimited import arrow_table, parse_text, standard_form
from graphmir.loaders.table.grid import Grid, tidy
from graphmir.loaders.table.matrix_layout import Layout
from graphmir.loaders.table.numbers import MISSING, to_numbers
from graphmir.loaders.table.sheets import as_text, parquet_grid
from graphmir.loaders.table.stream import count_lines, text_chunks
from graphmir.model.errors import InputError

_BLOCK_BYTES = 4 << 20
_THREADS = 4
# Numba takes about a second to start in each process, so smaller files go without the compiled scan.
_SCAN_BYTES = 32 << 20


@dataclass(frozen=True)
class Block:
    """Some rows: their lines, their cells of text by column, and their values."""

    lines: NDArray[np.int64]
    texts: dict[int, pa.Array]
    values: NDArray[Any]


def text_blocks(path: Path) -> Iterator[tuple[int, bytes]]:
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


def from_text(
    blocks: Iterable[tuple[int, bytes]], head: Grid, layout: Layout, dtype: np.dtype
) -> Iterator[Block]:
    """The blocks of a text file whose first rows are `head`, parsed on several threads."""
    separator, numeric = str(head.separator), set(layout.numeric)
    width = int(np.bincount(head.widths).argmax())
    types = [
        pa.from_numpy_dtype(dtype) if at in numeric else pa.string() for at in range(max(width, layout.reach))
    ]

    is_numeric = np.isin(np.arange(len(types)), layout.numeric)
    is_large = dtype == np.float32 and head.path.stat().st_size >= _SCAN_BYTES

    def parse(first: int, data: bytes) -> Block:
        if is_large and (block := _scanned(data, first, separator, is_numeric, layout)):
            return block
        data = standard_form(data, separator)
        try:
            table = arrow_table(data, separator, types, null_values=MISSING, decimal_point=layout.mark or ".")
            if len(table) == count_lines(data):
                return _from_arrow(table, first, head.path, layout, dtype)
        except pa.ArrowInvalid:
            pass
        # Arrow names neither the line at fault nor the cause, and reading the cells as text does.
        return from_grid(parse_text(data, head.path, separator, first), layout, dtype)

    threads = min(_THREADS, pa.cpu_count())
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Block]] = deque()
        for first, data in blocks:
            pending.append(pool.submit(parse, first, data))
            if len(pending) > threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _scanned(
    data: bytes, first: int, separator: str, is_numeric: NDArray[np.bool_], layout: Layout
) -> Block | None:
    from graphmir.loaders.table.scan import scan

    if (found := scan(data, count_lines(data), separator, layout.mark or ".", is_numeric)) is None:
        return None
    values, cells = found
    others = np.flatnonzero(~is_numeric).tolist()
    texts = {at: tidy(pa.array(column, pa.string())) for at, column in zip(others, cells, strict=True)}
    return Block(first + np.arange(len(values)), texts, values)


def from_parquet(table: pa.Table, path: Path, layout: Layout, dtype: np.dtype) -> Iterator[Block]:
    """The blocks of a Parquet table."""
    kinds = {table.schema.field(at).type for at in layout.numeric}
    if all(pa.types.is_floating(kind) or pa.types.is_integer(kind) for kind in kinds):
        yield _from_arrow(table, 2, path, layout, dtype)
    else:
        yield from_grid(parquet_grid(table, path), layout, dtype)


def _from_arrow(table: pa.Table, first: int, path: Path, layout: Layout, dtype: np.dtype) -> Block:
    batches = table.select(layout.numeric).to_batches()
    parts = [batch.to_tensor(null_to_nan=True).to_numpy() for batch in batches]
    texts = {at: tidy(as_text(table[at], path).combine_chunks()) for at in _text_columns(layout)}
    return Block(first + np.arange(len(table)), texts, _narrowed(np.concatenate(parts), dtype))


def from_grid(grid: Grid, layout: Layout, dtype: np.dtype) -> Block:
    """The block of any cells of text. This is the slow way, and the one that names faults."""
    rows = np.flatnonzero((grid.lines >= layout.first_line) & ~grid.comments())
    uneven = (grid.widths[rows] < layout.width) | (
        grid.filled()[rows, layout.reach :].any(axis=1) & bool(grid.separator)
    )
    if uneven.any():
        row = rows[uneven.argmax()]
        raise InputError(
            f"{grid.path.name}, line {grid.lines[row]}: {grid.widths[row]} cells, where the other rows have "
            f"{layout.reach}. Mend the row; if it is the last one, the file may be cut off."
        )
    lines = grid.lines[rows]
    cells = tidy(grid.take(rows, layout.numeric))
    values = to_numbers(cells, lambda cell: place(cell, lines, grid.path, layout), layout.mark)
    empty = pa.array([""] * len(rows), pa.string())
    texts = {at: grid.column(at, rows) if at < grid.width else empty for at in _text_columns(layout)}
    return Block(lines, texts, _narrowed(values.reshape(len(rows), len(layout.numeric)), dtype))


def _text_columns(layout: Layout) -> list[int]:
    return layout.text if layout.label is None else [layout.label, *layout.text]


def _narrowed(values: NDArray[Any], dtype: np.dtype) -> NDArray[Any]:
    # A value too large for `dtype` becomes infinite, and is refused as such.
    with np.errstate(over="ignore"):
        return values.astype(dtype, copy=False)


def place(cell: int, lines: NDArray[np.int64], path: Path, layout: Layout) -> str:
    """Where the block's `cell`, counted row after row, is in the file."""
    row, column = divmod(cell, len(layout.numeric))
    at = layout.numeric[column]
    return f"{path.name}, line {lines[row]}, column {at + 1} ({layout.names[at]})"
