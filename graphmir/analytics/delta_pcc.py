"""ΔPCC: how much one sample moves a pair's correlation when it joins the normals (Pian et al. 2018).

We use the closed form in place of recomputing. With u = (x - mean) sqrt(n / (n + 1)) / sqrt(sum of squares),
p = 1 / sqrt(1 + u²) and q = u p for each molecule, the new correlation is r p_x p_y + q_x q_y.

A missing value in a normal stands at the mean of the others, and adds nothing to the molecule's spread.
A pair has ΔPCC 0, and is never significant, in a sample that lacks one of its values, and everywhere when
one of its molecules is constant in the normals.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from joblib import cpu_count
from numba import njit
from numpy.typing import ArrayLike, NDArray

from graphmir.model.errors import AnalysisError

FEWEST_NORMALS = 8
# The miRNAs' terms for this many samples stay in the processor's cache while the genes stream past.
_SAMPLES_A_TILE = 128
_CELLS_A_THREAD = 5_000_000

Rows = NDArray[np.intp]
Floats = NDArray[np.float64]


def require_normals(normals: int, holder: str = "The reference") -> None:
    """Refuse a reference that is too small for its correlations to mean anything."""
    if normals < FEWEST_NORMALS:
        raise AnalysisError(
            f"{holder} has {normals} normal samples, and ΔPCC needs at least {FEWEST_NORMALS}. "
            "Use another cohort's normals with `--reference COHORT`."
        )


@dataclass(frozen=True, eq=False)
class Reference:
    """The reference network: each pair's correlation `r` over some normals.

    `values` is molecules x samples. Pair i joins the rows `first[i]`, a miRNA, and `second[i]`. Samples
    are given as column numbers or as a mask. Every method is safe to call from several threads.
    """

    values: NDArray[np.float32]
    first: Rows
    second: Rows
    normals: int
    mean: Floats
    scale: Floats
    r: Floats

    @classmethod
    def fit(cls, values: NDArray[np.float32], first: Rows, second: Rows, normals: ArrayLike) -> "Reference":
        """Correlate the pairs over the samples `normals`."""
        columns = np.arange(values.shape[1])[np.asarray(normals)]
        require_normals(len(columns))
        mean, scale, r = _fit(values, first, second, columns)
        return cls(values, first, second, len(columns), mean, scale, r)

    def subset(self, pairs: ArrayLike) -> "Reference":
        """The same reference for some of its pairs, given as row numbers or as a mask."""
        rows = np.asarray(pairs)
        return replace(self, first=self.first[rows], second=self.second[rows], r=self.r[rows])

    @property
    def standard_error(self) -> Floats:
        """ΔPCC over this is Z. The floor keeps Z finite for a perfectly correlated pair."""
        return np.maximum(1 - self.r**2, 1e-9) / (self.normals - 1)

    def changes(self, samples: ArrayLike) -> tuple[Floats, Floats]:
        """ΔPCC and Z, each pairs x samples. For many samples, take a `subset` first."""
        delta = _changes(*self._arrays(), self._columns(samples))
        return delta, delta / self.standard_error[:, None]

    def tally(self, samples: ArrayLike, cutoff: float, *, threaded: bool = True) -> tuple[Rows, Floats]:
        """For each pair, the number of `samples` with |Z| >= `cutoff`, and its mean ΔPCC over them all.

        Nothing of size pairs x samples is made. Pairs that are sorted by `second` go fastest.
        """
        columns, limits = self._columns(samples), cutoff * self.standard_error
        threads = min(cpu_count(), 1 + len(self.r) * len(columns) // _CELLS_A_THREAD) if threaded else 1
        counts, sums = np.zeros(len(self.r), np.intp), np.zeros(len(self.r))

        def count(span: tuple[int, int]) -> None:
            _tally(*self._arrays(), columns, limits, *span, counts, sums)

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(count, pairwise(np.linspace(0, len(self.r), threads + 1).astype(np.intp))))
        return counts, sums / max(1, len(columns))

    def scores(self, samples: ArrayLike, cutoff: float, *, threaded: bool = True) -> Floats:
        """Cancer scores: the share of `samples` in which each pair has |Z| >= `cutoff`."""
        return self.tally(samples, cutoff, threaded=threaded)[0] / len(self._columns(samples))

    def significant(self, sample: int, cutoff: float) -> tuple[Rows, Floats, Floats]:
        """One sample's network: the pairs with |Z| >= `cutoff`, with their ΔPCC and Z."""
        return _significant(*self._arrays(), np.array([sample]), cutoff, self.normals)

    def _columns(self, samples: ArrayLike) -> Rows:
        return np.arange(self.values.shape[1])[np.atleast_1d(samples)]

    def _arrays(self) -> tuple[NDArray[Any], ...]:
        return self.values, self.mean, self.scale, self.first, self.second, self.r


# Sums may be reordered so that they vectorise. NaN keeps its meaning, which full fast-math would end.
_kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


@_kernel
def _standardise(row: NDArray[np.float32], columns: Rows, unit: Floats) -> tuple[float, float]:
    """Fill `unit` with the centred values at length 1; return their mean, and the factor that gives u."""
    n = len(columns)
    for k in range(n):
        unit[k] = row[np.uintp(columns[k])]
    total, measured = 0.0, 0
    for k in range(n):
        known = unit[k] == unit[k]
        total += unit[k] if known else 0.0
        measured += known
    mean, squares = total / measured, 0.0
    for k in range(n):
        unit[k] = unit[k] - mean if unit[k] == unit[k] else 0.0
        squares += unit[k] * unit[k]
    if squares < 1e-12:
        unit[:] = 0
        return mean, np.nan
    inverse = 1 / np.sqrt(squares)
    for k in range(n):
        unit[k] *= inverse
    return mean, inverse * np.sqrt(n / (n + 1) * (measured - 1) / (n - 1))


@_kernel
def _fit(
    values: NDArray[np.float32], first: Rows, second: Rows, columns: Rows
) -> tuple[Floats, Floats, Floats]:
    mean, scale, r = np.zeros(len(values)), np.full(len(values), np.nan), np.empty(len(first))
    mirnas, gene = np.empty((first.max() + 1 if len(first) else 0, len(columns))), np.empty(len(columns))
    for x in range(len(mirnas)):
        mean[x], scale[x] = _standardise(values[x], columns, mirnas[x])
    for i in range(len(first)):
        x, y = first[i], second[i]
        if i == 0 or y != second[i - 1]:
            mean[y], scale[y] = _standardise(values[y], columns, gene)
        total = 0.0
        for k in range(len(columns)):
            total += mirnas[x, k] * gene[k]
        r[i] = min(1.0, max(-1.0, total))
    return mean, scale, r


@_kernel
def _terms(row: NDArray[np.float32], mean: float, scale: float, columns: Rows, p: Floats, q: Floats) -> None:
    for k in range(len(columns)):
        q[k] = row[np.uintp(columns[k])]
    for k in range(len(columns)):
        u = (q[k] - mean) * scale
        p[k] = 1 / np.sqrt(1 + u * u)
        q[k] = u * p[k]


@_kernel
def _delta(r: float, p_x: float, q_x: float, p_y: float, q_y: float) -> float:
    return r * (p_x * p_y) + (q_x * q_y - r)


@_kernel
def _all_terms(
    values: NDArray[np.float32], mean: Floats, scale: Floats, columns: Rows
) -> tuple[Floats, Floats]:
    p, q = np.empty((len(values), len(columns))), np.empty((len(values), len(columns)))
    for x in range(len(values)):
        _terms(values[x], mean[x], scale[x], columns, p[x], q[x])
    return p, q


@_kernel
def _tally(
    values: NDArray[np.float32],
    mean: Floats,
    scale: Floats,
    first: Rows,
    second: Rows,
    r: Floats,
    columns: Rows,
    limits: Floats,
    start: int,
    stop: int,
    counts: Rows,
    sums: Floats,
) -> None:
    mirnas = values[: first.max() + 1 if len(first) else 0]
    p_y, q_y = np.empty(_SAMPLES_A_TILE), np.empty(_SAMPLES_A_TILE)
    for offset in range(0, len(columns), _SAMPLES_A_TILE):
        tile = columns[offset : offset + _SAMPLES_A_TILE]
        p, q = _all_terms(mirnas, mean, scale, tile)
        for i in range(start, stop):
            x, y, correlation, limit = first[i], second[i], r[i], limits[i]
            if i == start or y != second[i - 1]:
                _terms(values[y], mean[y], scale[y], tile, p_y, q_y)
            count, total = 0, 0.0
            for k in range(len(tile)):
                delta = _delta(correlation, p[x, k], q[x, k], p_y[k], q_y[k])
                count += abs(delta) >= limit
                total += delta if delta == delta else 0.0
            counts[i] += count
            sums[i] += total


@_kernel
def _changes(
    values: NDArray[np.float32],
    mean: Floats,
    scale: Floats,
    first: Rows,
    second: Rows,
    r: Floats,
    columns: Rows,
) -> Floats:
    deltas = np.empty((len(r), len(columns)))
    p, q = _all_terms(values[: first.max() + 1 if len(first) else 0], mean, scale, columns)
    p_y, q_y = np.empty(len(columns)), np.empty(len(columns))
    for i in range(len(r)):
        x, y = first[i], second[i]
        if i == 0 or y != second[i - 1]:
            _terms(values[y], mean[y], scale[y], columns, p_y, q_y)
        for k in range(len(columns)):
            delta = _delta(r[i], p[x, k], q[x, k], p_y[k], q_y[k])
            deltas[i, k] = delta if delta == delta else 0.0
    return deltas


@_kernel
def _significant(
    values: NDArray[np.float32],
    mean: Floats,
    scale: Floats,
    first: Rows,
    second: Rows,
    r: Floats,
    column: Rows,
    cutoff: float,
    normals: int,
) -> tuple[Rows, Floats, Floats]:
    p, q = _all_terms(values, mean, scale, column)
    pairs, deltas, z, found = np.empty(len(r), np.intp), np.empty(len(r)), np.empty(len(r)), 0
    for i in range(len(r)):
        x, y = first[i], second[i]
        pairs[found], deltas[found] = i, _delta(r[i], p[x, 0], q[x, 0], p[y, 0], q[y, 0])
        z[found] = deltas[found] * (normals - 1) / max(1 - r[i] * r[i], 1e-9)
        found += abs(z[found]) >= cutoff
    return pairs[:found].copy(), deltas[:found].copy(), z[:found].copy()
