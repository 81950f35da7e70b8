"""LIONESS: each sample's network from what it adds to the whole cohort's (Kuijjer et al. 2019).

A pair's weight in one of N samples is N (r - r') + r', for its correlation r in all of them and r' in the
others. That lies (N - 1) (r - r') from r, which we call `delta`. With u = (x - mean) sqrt(N / (N - 1)) /
sqrt(sum of squares), r' = (r - u_x u_y) / sqrt((1 - u_x²) (1 - u_y²)), so nothing is refitted.

The paper has no test. But r - r' is the sample's ΔPCC against the others, so ours for ΔPCC applies.
"""

import numpy as np
import pandas as pd

from graphmir.analytics.arrays import Floats, Indices, row_blocks
from graphmir.analytics.networks.delta_pcc import FEWEST_NORMALS
from graphmir.analytics.networks.pairs import PairedCohort, pair_cohort
from graphmir.analytics.networks.sample_networks import Networks
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.model import advice
from graphmir.model.cohort import Cohort
from graphmir.model.errors import AnalysisError

FEWEST_SAMPLES = FEWEST_NORMALS + 1


def build(cohort: Cohort, targets: pd.DataFrame, test: EdgeTest) -> Networks:
    """The network of every sample, whatever its group."""
    if len(cohort.samples) < FEWEST_SAMPLES:
        raise AnalysisError(
            f"Cohort {cohort.name} has {len(cohort.samples)} samples, and networks without a baseline need "
            f"at least {FEWEST_SAMPLES}. {advice.BORROW_NORMALS}"
        )
    return LeaveOneOut(pair_cohort(cohort, targets, against_normals=False), test)


class LeaveOneOut(Networks):
    """A missing value stands at its molecule's mean, and its pairs are not significant in that sample."""

    has_scores = False

    def __init__(self, cohort: PairedCohort, test: EdgeTest) -> None:
        self._describe(cohort, test)
        self.tumours, self._others = np.arange(len(cohort.samples)), len(cohort.samples) - 1
        self.r = cohort.correlations(self.tumours)
        self._mean, self._scale = np.empty((2, len(cohort.values)))
        for rows in row_blocks(cohort.values.shape):
            values = cohort.values[rows].astype(float)
            self._mean[rows] = np.nanmean(values, axis=1)
            squares = np.nansum((values - self._mean[rows, None]) ** 2, axis=1)
            self._scale[rows] = np.sqrt((self._others + 1) / self._others / squares.clip(1e-12))

    def changes(self, sample: int) -> tuple[Floats, Floats]:
        """Every pair's `delta` and Z in this sample."""
        first, second = self.cohort.ends
        u = (self.cohort.values[:, sample] - self._mean) * self._scale
        stretch = 1 / np.sqrt((1 - u**2).clip(1e-12))
        without = (self.r - u[first] * u[second]) * stretch[first] * stretch[second]
        delta = self._others * (self.r - without)
        return delta, delta * ((self._others - 1) / self._others) / (1 - without**2).clip(1e-9)

    def significant(self, sample: int) -> tuple[Indices, Floats, Floats]:
        delta, z = self.changes(sample)
        found = np.flatnonzero(np.abs(z) >= self.test.cutoff(self._others))
        return found, delta[found], z[found]

    def p(self, sample: int, found: Indices, z: Floats) -> Floats:
        return self.test.p(z, self._others)

    def tally(self) -> tuple[Indices, Floats]:
        found = np.concatenate([self.significant(sample)[0] for sample in self.tumours])
        return np.bincount(found, minlength=len(self.r)), np.full(len(self.r), np.nan)

    def strength(self, sample: int, found: Indices, delta: Floats, z: Floats) -> Floats:
        return np.abs(delta)

    def network(self, sample: int, keep: int | None = None) -> tuple[pd.DataFrame, int]:
        table, count = super().network(sample, keep)
        return table.assign(weight=self.r[table["pair"]] + table["delta"]), count
