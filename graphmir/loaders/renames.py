"""The user's `--names` table, which maps names as typed to the names meant."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from graphmir.loaders.names.match import fold
from graphmir.loaders.names.mirna_spelling import looks_like_mirna
from graphmir.loaders.table import read_table
from graphmir.loaders.table.columns import SURPLUS
from graphmir.model.errors import InputError
from graphmir.model.source import Request

NameTest: TypeAlias = Callable[[str], bool]


def names_table(request: Request) -> dict[str, pd.DataFrame]:
    """A source's table "names", if the request has one."""
    if "names" not in request.files:
        return {}
    pairs = sorted(_read(request.files["names"]).values())
    return {"names": pd.DataFrame(pairs, columns=["typed", "name"], dtype="str")}


def mirna_test(request: Request) -> NameTest:
    """Whether a typed name is a miRNA's, or the request's table maps it to one."""
    meant = _read(request.files.get("names", ()))
    return lambda typed: looks_like_mirna(meant.get(fold(typed), (typed, typed))[1])


def _read(paths: Sequence[Path]) -> dict[str, tuple[str, str]]:
    """Each name as typed and as meant, by the folded typed name."""

    def two_columns(head: list[list[str]]) -> dict[str, int] | None:
        return {"typed": 0, "name": 1} if all(row[1:2] and not any(row[2:]) for row in head) else None

    known = {
        "typed": ["from", "old", "old name", "original"],
        "name": ["to", "new", "new name", "mesh", "mesh name"],
    }
    meant: dict[str, tuple[str, str]] = {}
    for path in paths:
        table = read_table(path, known, ["typed", "name"], guess=two_columns)
        for line, reason in table.skipped[["line", "reason"]].itertuples(index=False):
            if reason == SURPLUS:
                raise InputError(f"{path.name}, line {line}: {reason}. Put a name with a comma in quotes.")
        for line, typed, name in table.cells.dropna().itertuples():
            if (earlier := meant.setdefault(fold(typed), (typed, name))[1]) != name:
                raise InputError(
                    f"{path.name}, line {line}: {typed!r} is both {earlier!r} and {name!r}. Keep one."
                )
    return meant
