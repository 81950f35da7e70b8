"""The index-pair benchmark folder: numbered names, numbered pairs, and unlabelled similarity matrices."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmir.loaders.table import header_key, read_grid, read_matrix
from graphmir.model.benchmark import Benchmark
from graphmir.model.errors import InputError


def read_benchmark(folder: str | Path) -> Benchmark:
    """Read the folder that Xie et al. (2019) publish with WBNPMD, and many other predictors share."""
    folder = Path(folder).expanduser()
    mirnas, diseases, pairs, _ = read_index_pairs(folder)
    associations = np.zeros((len(mirnas), len(diseases)))
    associations[pairs[:, 0], pairs[:, 1]] = 1
    return Benchmark(
        mirnas=mirnas,
        diseases=diseases,
        associations=associations,
        semantic1=_square(folder, "disease semantic similarity1", len(diseases)),
        semantic2=_square(folder, "disease semantic similarity2", len(diseases)),
        semantic_mask=_square(folder, "disease semantic similarity weight", len(diseases)) > 0,
        functional=_square(folder, "miRNA functional similarity", len(mirnas)),
        functional_mask=_square(folder, "miRNA functional similarity weight", len(mirnas)) > 0,
    )


def read_index_pairs(folder: Path) -> tuple[list[str], list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The miRNAs, the diseases, each pair's two 0-based positions among them, and each pair's line."""
    mirnas, diseases = _names(folder, "miRNAnumber"), _names(folder, "diseasenumber")
    pairs = read_matrix(benchmark_file(folder, "miRNA-disease"), np.float64, labelled=False)
    if pairs.values.shape[1] != 2:
        raise InputError(f"{pairs.path.name}: each row must have two numbers, a miRNA's and a disease's.")
    valid = (pairs.values % 1 == 0) & (pairs.values >= 1) & (pairs.values <= [len(mirnas), len(diseases)])
    if not valid.all():
        raise InputError(
            f"{pairs.path.name}, line {pairs.lines[valid.all(axis=1).argmin()]}: a pair must be "
            f"a miRNA's number from 1 to {len(mirnas)} and a disease's from 1 to {len(diseases)}."
        )
    return mirnas, diseases, pairs.values.astype(np.int64) - 1, pairs.lines


def benchmark_file(folder: Path, stem: str) -> Path:
    """The folder's file of this name, whatever its extension, letter case and punctuation."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. A benchmark is a folder with miRNA-disease.xlsx in it.")
    for path in sorted(folder.iterdir()):
        if header_key(re.sub(r"(\.[a-z]\w*)+$", "", path.name)) == header_key(stem):
            return path
    raise InputError(
        f"{folder} is not a whole benchmark folder: it has no file named {stem!r}, as .xlsx or .txt."
    )


def _names(folder: Path, stem: str) -> list[str]:
    grid = read_grid(benchmark_file(folder, stem))
    if grid.width < 2:
        raise InputError(f"{grid.path.name}: each row must have a number and a name.")
    for row, number in enumerate(grid.column(0).to_pylist()):
        if number != str(row + 1):
            raise InputError(
                f"{grid.path.name}, line {grid.lines[row]}: expected the number {row + 1}, not {number!r}. "
                "Number the names from 1, in order, with no header."
            )
    return grid.take(slice(None), [1]).to_pylist()


def _square(folder: Path, stem: str, size: int) -> NDArray[np.float64]:
    matrix = read_matrix(benchmark_file(folder, stem), np.float64, labelled=False)
    if matrix.values.shape != (size, size):
        rows, columns = matrix.values.shape
        raise InputError(f"{matrix.path.name}: the matrix is {rows} x {columns}, but there are {size} names.")
    if (gaps := np.isnan(matrix.values).any(axis=1)).any():
        raise InputError(
            f"{matrix.path.name}, line {matrix.lines[gaps.argmax()]}: a value is missing. Fill it in."
        )
    return matrix.values
