"""Single-sample networks: each sample's ΔPCC against the normals (Liu et al. 2016; Pian et al. 2018)."""

import numpy as np
import pandas as pd

from graphmir.analytics.arrays import Floats, Indices, Singles
from graphmir.analytics.networks.delta_pcc import Reference
from graphmir.analytics.networks.pairs import Ends, PairedCohort, pair_cohort
from graphmir.analytics.networks.sample_networks import Networks
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.model.cohort import Cohort


def build(cohort: Cohort, targets: pd.DataFrame, test: EdgeTest) -> Networks:
    """The networks of the cohort's samples against its normals."""
    return AgainstNormals(pair_cohort(cohort, targets), test)


class AgainstNormals(Networks):
    """A tumour is scored against the normals, and a normal against the other normals."""

    def __init__(self, cohort: PairedCohort, test: EdgeTest) -> None:
        self._describe(cohort, test)
        self.tumours, self._normals = np.flatnonzero(~cohort.is_normal), np.flatnonzero(cohort.is_normal)
        self.reference_size = len(self._normals)
        self._reference = Reference.fit(cohort.values, *cohort.ends, self._normals)

    def significant(self, sample: int) -> tuple[Indices, Floats, Floats]:
        reference = self._reference
        if sample in self._normals:
            reference = Reference.fit(self.cohort.values, *self.cohort.ends, self._others(sample))
        return reference.significant(sample, self.test.cutoff(reference.normals))

    def p(self, sample: int, found: Indices, z: Floats) -> Floats:
        return self.test.p(z, len(self._others(sample)))

    def tally(self) -> tuple[Indices, Floats]:
        return self._reference.tally(self.tumours, self.test.cutoff(len(self._normals)))

    def recount(self, normals: Indices, tumours: Indices, ends: Ends | None = None) -> Indices:
        reference = Reference.fit(self.cohort.values, *(ends or self.cohort.ends), normals)
        return reference.tally(tumours, self.test.cutoff(len(normals)), threaded=False)[0]

    def rebuilt(self, cohort: PairedCohort) -> Networks:
        return AgainstNormals(cohort, self.test)

    def _others(self, sample: int) -> Indices:
        return self._normals[self._normals != sample]


def pair_values(values: Singles, normals: Indices) -> Floats:
    """Z, as pairs x samples, for `values` that hold the pairs' miRNAs and then their genes.

    Each of the `normals` is scored against the others. Against a reference that held it, it would look
    quieter than any new normal can, and a classifier would learn that.
    """
    first, second = np.arange(len(values)).reshape(2, -1)
    z = Reference.fit(values, first, second, normals).changes(np.arange(values.shape[1]))[1]
    for normal in normals:
        z[:, [normal]] = Reference.fit(values, first, second, normals[normals != normal]).changes(normal)[1]
    return z
