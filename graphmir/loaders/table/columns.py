"""A table of text, its columns found by name."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from graphmir.loaders.table.grid import Grid, mask, skipped_rows
from graphmir.loaders.table.numbers import to_numbers
from graphmir.loaders.table.sheets import read_grid
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT

Names = Mapping[str, Sequence[str]]
Positions = dict[str, int]
Guess = Callable[[list[list[str]]], Positions | None]


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` has a text column for each role asked for, null where the cell is empty or the column absent.

    Its index is the line in the file. `others` has the remaining columns, if they were asked for.
    `found` maps each role that the file has to its column's name, and `header` is the whole header, empty
    if there is none. `skipped` has the rows that cannot be data: comments, a repeated header, surplus cells.
    """

    path: Path
    cells: pd.DataFrame
    others: pd.DataFrame
    found: dict[str, str]
    header: list[str]
    skipped: pd.DataFrame
    notes: list[str]

    @property
    def rows_read(self) -> int:
        """The rows below the header that are not blank."""
        return len(self.cells) + len(self.skipped)

    def numbers(self, role: str) -> NDArray[np.float64]:
        """A column as numbers, NaN where missing. Any other text is refused, with its line."""
        return to_numbers(self.cells[role], self.place(role))

    def place(self, role: str) -> Callable[[int], str]:
        """The function that says where a row's cell of this column is, for a message."""
        return lambda row: f"{self.path.name}, line {self.cells.index[row]}, column {self.found[role]!r}"


def header_key(name: str) -> str:
    """A column's name without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def read_table(
    file: Path | Grid,
    names: Names,
    required: Sequence[str],
    columns: str | None = None,
    *,
    guess: Guess | None = None,
    others: bool = False,
    may_be_empty: bool = False,
) -> Table:
    """Read the columns that play the roles in `names`.

    A role's column is the one named as in its list, best name first, or else named after the role; names
    are compared by `header_key`. The header is the first row that names all of `required`, of which an entry
    such as "symbol|id" asks for either role. `columns` is the user's `--columns`, which overrides names.
    Where no row is a header, `guess` gets the first rows and may return each role's 0-based position.
    """
    grid = file if isinstance(file, Grid) else read_grid(file)
    head, comments = grid.head(), grid.comments()
    chosen = chosen_columns(columns, names, grid)
    start, header, positions = _locate(grid, head, comments, names, required, chosen, guess)
    if start == len(grid) and not may_be_empty:
        raise InputError(f"{grid.path.name}: there are no rows below the header.")

    faults = _faults(grid, start, header, positions, comments)
    at_fault = np.flatnonzero(faults)
    reasons = np.array(_FAULTS)[faults[at_fault]]
    skipped = skipped_rows(
        grid.path.name, grid.lines[at_fault], reasons, grid.column(0, at_fault).to_pylist()
    )
    rows = start + np.flatnonzero(faults[start:] == 0)

    rest = {name: at for at, name in enumerate(header) if others and name and at not in positions.values()}
    cells = _frame(grid, rows, {role: positions.get(role) for role in names})
    found = {role: (header and header[at]) or str(at + 1) for role, at in positions.items()}
    notes = grid.notes + _encoding_notes(cells[list(positions)], grid.path)
    return Table(grid.path, cells, _frame(grid, rows, rest), found, header, skipped, notes)


def chosen_columns(columns: str | None, names: Names, grid: Grid) -> dict[str, str | int]:
    """`--columns mirna=2,disease=Name` as each role's 0-based position or its column's name."""
    chosen: dict[str, str | int] = {}
    for part in re.split(r",(?=[^,=]*=)", columns) if columns else []:
        role, _, column = (text.strip() for text in part.partition("="))
        if role.lower() not in names or not column:
            raise InputError(
                f"--columns: cannot use {part.strip()!r}. Write ROLE=COLUMN, with a column's name or its "
                f"number from 1, and commas between them. The roles are {', '.join(names)}."
            )
        if column.isdecimal() and not 1 <= int(column) <= grid.width:
            raise InputError(
                f"--columns: {grid.path.name} has columns 1 to {grid.width}, so no column {column}."
            )
        chosen[role.lower()] = int(column) - 1 if column.isdecimal() else column
    return chosen


def match_header(row: Sequence[str], names: Names, chosen: Mapping[str, str | int]) -> Positions:
    """The position of each role that `row` names. No column plays two roles, unless the user says so."""
    keys = {header_key(cell): at for at, cell in reversed(list(enumerate(row))) if cell}
    positions = {}
    for role, column in chosen.items():
        if (at := column if isinstance(column, int) else keys.get(header_key(column))) is not None:
            positions[role] = at
    for role, known in names.items():
        matches = [keys[key] for name in (*known, role) if (key := header_key(name)) in keys]
        if role not in chosen and (free := [at for at in matches if at not in positions.values()]):
            positions[role] = free[0]
    return positions


def _locate(
    grid: Grid,
    head: list[list[str]],
    comments: NDArray[np.bool_],
    names: Names,
    required: Sequence[str],
    chosen: dict[str, str | int],
    guess: Guess | None,
) -> tuple[int, list[str], Positions]:
    """The first row of data, the header and each role's position."""

    def lacking(positions: Positions) -> list[str]:
        return [need for need in [*required, *chosen] if not positions.keys() & need.split("|")]

    numbered = {role: at for role, at in chosen.items() if isinstance(at, int)}
    matches = [match_header(row, names, chosen) for row in head]
    if not lacking(numbered):
        # The numbers fit any row, so only a known name in the first full row shows a header.
        full = [
            n for n, row in enumerate(head) if not comments[n] and all(row[at] for at in numbered.values())
        ]
        candidates = [n for n in full[:1] if match_header(head[n], names, {})]
    else:
        candidates = [n for n, positions in enumerate(matches) if not lacking(positions)]
    if candidates:
        number = min(candidates, key=lambda n: (comments[n], n))
        header, positions = head[number], matches[number]
        if _lacks_corner(grid, number):
            header, named = ["", *header[:-1]], positions.keys() - numbered
            positions = {role: at + (role in named) for role, at in positions.items()}
        return number + 1, header, positions

    start = max(int(grid.named), int(comments.argmin()))
    rows = [row for number, row in enumerate(head) if number >= start and not comments[number]]
    guessed = (guess(rows) if guess and rows and lacking(numbered) else None) or {}
    positions = {role: at for role, at in guessed.items() if at not in numbered.values()} | numbered
    if not lacking(positions):
        return start, head[0] if grid.named else [], positions

    best = max(range(len(head)), key=lambda n: (len(matches[n]), not comments[n], sum(map(bool, head[n]))))
    needs = list(dict.fromkeys(lacking(matches[best]))) or list(required)
    wanted = " or for ".join(repr(chosen.get(need, need)).replace("|", "' or '") for need in needs)
    shown = ", ".join(repr(cell[:30]) for cell in head[best][:8]) + (", ..." if grid.width > 8 else "")
    raise InputError(
        f"{grid.path.name}: found no column for {wanted}. Line {grid.lines[best]} has {shown}. "
        "Check that this is the right kind of file, and name the columns in its header."
    )


def _lacks_corner(grid: Grid, header: int) -> bool:
    """R's `write.table` puts row names under no heading, so every row is one cell longer than the header."""
    below = slice(header + 1, None)
    if len(grid) == header + 1 or (grid.widths[below] != grid.widths[header] + 1).any():
        return False
    numbered = pc.all(pc.utf8_is_digit(grid.column(0, below))).as_py()
    return numbered and pc.any(pc.not_equal(grid.column(grid.widths[header], below), "")).as_py()


SURPLUS = "more cells than the other rows"
_FAULTS = ("", SURPLUS, "the header again", "a comment")


def _faults(
    grid: Grid, start: int, header: list[str], positions: Positions, comments: NDArray[np.bool_]
) -> NDArray[np.int8]:
    """For each row, its entry in `_FAULTS`."""
    faults = np.zeros(len(grid), np.int8)
    width = int(np.bincount(grid.widths[start:], minlength=1).argmax())
    if header:
        width = max(at + 1 for at, name in enumerate(header) if name or at in positions.values())
    # A stray comma shifts the cells after it. A stray tab is in free text, which comes last.
    shifts = grid.separator not in (None, "\t") or (grid.separator and width - 1 in positions.values())
    if width < grid.width and shifts:
        usual = grid.widths[start - 1] if header and not _lacks_corner(grid, start - 1) else width
        faults[grid.filled()[:, width:].any(axis=1) & (grid.widths > usual)] = 1
    if header:
        same = [mask(pc.equal(grid.column(at), header[at])) for at in positions.values()]
        faults[np.logical_and.reduce(same)] = 2
    faults[comments] = 3
    faults[:start] = 0
    return faults


def _frame(grid: Grid, rows: NDArray[np.int64], positions: Mapping[str, int | None]) -> pd.DataFrame:
    texts = dict.fromkeys(positions, pd.array(pa.nulls(len(rows), pa.large_string()), dtype=TEXT))
    for name, at in positions.items():
        if at is not None:
            column = grid.column(at, rows)
            texts[name] = pd.array(pc.if_else(pc.equal(column, ""), None, column), dtype=TEXT)
    return pd.DataFrame(texts, index=pd.Index(grid.lines[rows], name="line"))


def _encoding_notes(cells: pd.DataFrame, path: Path) -> list[str]:
    broken = np.logical_or.reduce([cells[role].str.contains("\ufffd", regex=False) for role in cells])
    if not broken.any():
        return []
    return [
        f"{path.name}: {broken.sum():,} rows, the first on line {cells.index[broken][0]}, have letters "
        "that are not UTF-8 and now read \ufffd. Save the file as UTF-8 to keep them."
    ]
