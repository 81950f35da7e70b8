"""Each tumour's network of significant pairs, and the activity of its miRNAs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmir.analytics.arrays import Floats, Indices
from graphmir.analytics.networks.pairs import Ends, PairedCohort, needs_expression
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.model.cohort import Groups
from graphmir.model.progress import progress


class Networks(ABC):
    """What a network method gives. The controls need `expression`, which loaded networks lack.

    `pairs` has a row for each tested pair (`mirna gene network node mature evidence`), and `tumours`
    holds the scored samples' rows in `samples`. `notes` tell how the input was read. When the input had
    `only_significant` pairs, `pairs` also holds targets that may never have been measured."""

    name: str
    samples: pd.DataFrame
    tumours: Indices
    pairs: pd.DataFrame
    test: EdgeTest
    notes: list[str]
    expression: PairedCohort | None = None
    only_significant = False
    reference_size: int | None = None
    # Whether samples are set against normals, so that the share of tumours with a pair means something.
    has_scores = True

    def _describe(self, cohort: PairedCohort, test: EdgeTest) -> None:
        """For a method that computes its networks from this expression."""
        self.expression, self.test = cohort, test
        self.name = cohort.name
        self.samples = cohort.samples
        self.pairs = cohort.pairs
        self.notes = cohort.notes

    @property
    def groups(self) -> Groups:
        return self.expression.groups if self.expression else Groups()

    @property
    def cohort(self) -> PairedCohort:
        """`expression`, for work that cannot go on without it."""
        if self.expression is None:
            raise needs_expression(self.name)
        return self.expression

    @abstractmethod
    def significant(self, sample: int) -> tuple[Indices, Floats, Floats]:
        """The rows of `pairs` that are significant in this row of `samples`, with their ΔPCC and Z."""

    @abstractmethod
    def p(self, sample: int, found: Indices, z: Floats) -> Floats:
        """The p-values of these pairs of a sample."""

    @abstractmethod
    def tally(self) -> tuple[Indices, Floats]:
        """For each pair, the number of tumours in which it is significant, and its mean ΔPCC."""

    def recount(self, normals: Indices, tumours: Indices, ends: Ends | None = None) -> Indices:
        """`tally`'s counts, were these samples the normals and the tumours, and `ends` the pairs."""
        raise needs_expression(self.name)

    def rebuilt(self, cohort: PairedCohort) -> "Networks":
        """The same method and test on other values."""
        raise needs_expression(self.name)

    def strength(self, sample: int, found: Indices, delta: Floats, z: Floats) -> Floats:
        """What a sample's pairs are ranked by."""
        return -self.p(sample, found, z) if np.isnan(z).any() else np.abs(z)

    def network(self, sample: int, keep: int | None = None) -> tuple[pd.DataFrame, int]:
        """A sample's `keep` strongest pairs in order (`pair delta z p rank`), and how many it has in all."""
        found, delta, z = self.significant(sample)
        strength = self.strength(sample, found, delta, z)
        best = np.arange(len(found))
        if keep is not None and keep < len(found):
            best = np.flatnonzero(strength >= np.partition(strength, -keep)[-keep])
        best = best[np.argsort(-strength[best], kind="stable")][:keep]
        columns = {"pair": found[best], "delta": delta[best], "z": z[best]}
        ranks = {"p": self.p(sample, found[best], z[best]), "rank": np.arange(1, len(best) + 1)}
        return pd.DataFrame(columns | ranks), len(found)

    def each_tumour(self, label: str) -> Iterator[int]:
        """The rows of `tumours`, with progress."""
        with progress(label, len(self.tumours)) as advance:
            for sample in self.tumours:
                yield int(sample)
                advance(1)

    def sample_activity(self, network: str | None = None) -> pd.DataFrame:
        """miRNA x tumour: the paper's activity in one sample, over both networks or the one named."""
        codes, mirnas = pd.factorize(self.pairs["mirna"], sort=True)
        counted = (
            np.ones(len(codes)) if network is None else (self.pairs["network"] == network).to_numpy(float)
        )
        tested = np.bincount(codes, counted)
        found = (self.significant(sample)[0] for sample in self.each_tumour("Activity in each sample"))
        hits = np.column_stack([np.bincount(codes[rows], counted[rows], len(mirnas)) for rows in found])
        return pd.DataFrame(
            activity(hits, hits, tested[:, None].clip(1)),
            index=mirnas.rename("mirna"),
            columns=self.samples["sample"].iloc[self.tumours].tolist(),
        )[tested > 0]


def activity(scores: NDArray[np.number], kept: NDArray[np.number], tested: NDArray[np.number]) -> Floats:
    """Pian et al.'s activity: the summed scores of a miRNA's kept pairs, times the share that was kept.

    In one sample, each significant pair scores 1.
    """
    return np.multiply(scores, kept, dtype=float) / tested
