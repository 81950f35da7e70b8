"""Writes a user's output file wholly or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from graphmir.model.errors import InputError
from graphmir.model.text_table import write_table


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write. It takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Give the name of a file to write.")
    path = path.resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".graphmir-", dir=path.parent) as scratch:
            yield Path(scratch, path.name)
            Path(scratch, path.name).replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error


def save_table(table: pd.DataFrame, path: Path) -> None:
    """Write `table` as CSV if the file's name says so, else as TSV."""
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        write_table(table, stream, "csv" if path.suffix.lower() == ".csv" else "tsv")
