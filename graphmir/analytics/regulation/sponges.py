"""Sponges: an lncRNA and an mRNA that rise together as a miRNA that targets both falls.

The part of their correlation that the miRNA explains (List et al. 2019) vanishes if either of the miRNA's two
correlations does. So a triplet's p-value is the larger of theirs, which holds its level however strong the
other one is (Berger 1982).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike
from scipy.special import ndtr

from graphmir.analytics.arrays import Floats, Indices, Mask, Singles, row_blocks
from graphmir.analytics.expression.batches import remove_batches
from graphmir.analytics.expression.detection import is_expressed_in_either
from graphmir.analytics.networks.pairs import link_targets
from graphmir.analytics.regulation.damping import damped, normal_scores, unit_rows
from graphmir.analytics.regulation.repression import FEWEST_SAMPLES, MOST_ABUNDANT
from graphmir.model.cohort import Cohort
from graphmir.model.errors import AnalysisError

# A triplet is listed if its p-value is under this, and it is among the best so many.
LISTED_P, _MOST_LISTED = 0.05, 50_000
# What a triplet counts for in the FDR if its miRNA is scarce, and if its pair shares no more than by chance.
_SCARCE_WEIGHT, _UNSHARED_WEIGHT = 0.1, 0.25
_SHARED_P = 0.05
_WEIGHT_DRAWS = 10_000
_MEDIAN_OF_ABS_NORMAL = 0.6745
# With fewer molecules, a miRNA's true partners would set the spread of its correlations.
_FEWEST_FOR_SPREAD = 50
_ASSAYS = ("mirna", "lncrna", "mrna")


@dataclass(frozen=True, eq=False)
class Molecules:
    """An assay's expressed `features` (`name mature abundance label`), and their values centred by group."""

    features: pd.DataFrame
    values: Singles

    @classmethod
    def of(cls, cohort: Cohort, assay: str) -> "Molecules":
        measured = cohort.assays[assay]
        expressed = is_expressed_in_either(measured, cohort.is_normal)
        values = remove_batches(measured.values[expressed], cohort.samples, in_place=True)
        features = measured.features[expressed].reset_index(drop=True)
        labels = features["mature"].fillna(features["name"])
        features = features.assign(abundance=np.nanmean(values, axis=1), label=labels)
        for group in (cohort.is_normal, ~cohort.is_normal):
            part = values[:, group]
            means = np.nansum(part, axis=1) / np.isfinite(part).sum(axis=1).clip(1)
            values[:, group] = part - means[:, None]
        return cls(features, values)


@dataclass(frozen=True, eq=False)
class Side:
    """The lncRNAs or the mRNAs. `is_target` and `p`, that of an anticorrelation, are miRNAs x molecules."""

    molecules: Molecules
    is_target: Mask
    p: Floats

    def candidates(self, cut: float) -> Mask:
        return self.is_target & (self.p < cut)


@dataclass(frozen=True, eq=False)
class Sponges:
    """A cohort made ready for the test."""

    mirnas: Molecules
    lncrnas: Side
    genes: Side

    @classmethod
    def of(cls, cohort: Cohort, targets: pd.DataFrame) -> "Sponges":
        """`targets` has `mirna mature gene`. Samples are compared within their tissue."""
        _check(cohort)
        mirnas, lncrnas, genes = (Molecules.of(cohort, assay) for assay in _ASSAYS)
        is_target = [_target_matrix(targets, mirnas, side) for side in (lncrnas, genes)]
        if not (is_target[0].any(axis=1) & is_target[1].any(axis=1)).any():
            raise AnalysisError(
                f"No miRNA that cohort {cohort.name} expresses has both an expressed lncRNA and an expressed "
                "mRNA among its targets. Load targets of both kinds, such as ENCORI's and TargetScan's."
            )
        p = anticorrelation_p(mirnas, lncrnas, genes, cohort.is_normal)
        return cls(mirnas, Side(lncrnas, is_target[0], p[0]), Side(genes, is_target[1], p[1]))

    @property
    def tested(self) -> Indices:
        """Each miRNA's number of triplets."""
        return self.lncrnas.is_target.sum(axis=1) * self.genes.is_target.sum(axis=1)

    def table(self) -> pd.DataFrame:
        """The listed triplets whose three correlations have a sponge's signs, the best first.

        `fdr` counts every triplet that was tested, with the weights of Genovese, Roeder and Wasserman (2006).
        """
        mirna, lncrna, gene = self._listed()
        sets = self.mirnas, self.lncrnas.molecules, self.genes.molecules
        table = pd.DataFrame({"at_mirna": mirna, "at_lncrna": lncrna, "at_gene": gene})
        for column, molecules in zip(("mirna", "lncrna", "gene"), sets, strict=True):
            table[column] = molecules.features["label"].array.take(table[f"at_{column}"].to_numpy())
        mirnas, lncrnas, genes = (unit_rows(np.nan_to_num(molecules.values)) for molecules in sets)
        table["r"] = _correlations(lncrnas, lncrna, genes, gene)
        table["r_lncrna"] = _correlations(mirnas, mirna, lncrnas, lncrna)
        table["r_gene"] = _correlations(mirnas, mirna, genes, gene)
        table["r_partial"] = partial_correlation(table["r"], table["r_lncrna"], table["r_gene"])
        table["p"] = np.maximum(self.lncrnas.p[mirna, lncrna], self.genes.p[mirna, gene])
        both_fall = (table[["r_lncrna", "r_gene"]] < 0).all(axis=1)
        has_signs = both_fall & (table["r"] > table["r_partial"].clip(0))
        table = table[has_signs & (table["lncrna"] != table["gene"])].reset_index(drop=True)
        table["shared"], table["shared_p"] = self._sharing(table["at_lncrna"], table["at_gene"])
        weights = self._weights(table["at_mirna"], table["shared_p"]) / self._mean_weight()
        table = table.assign(fdr=table["p"] / weights, explained=table["r"] - table["r_partial"])
        table = table.sort_values(["fdr", "explained"], ascending=[True, False], ignore_index=True)
        # Benjamini and Hochberg's steps, with a p-value of 1 for each triplet that is not listed.
        steps = table["fdr"] * self.tested.sum() / (table.index + 1)
        return table.assign(fdr=steps[::-1].cummin().clip(upper=1))

    def values(self, row: pd.Series) -> pd.DataFrame:
        """`mirna lncrna gene` in each sample, for a row of the `table`."""
        sets = {"mirna": self.mirnas, "lncrna": self.lncrnas.molecules, "gene": self.genes.molecules}
        return pd.DataFrame({name: molecules.values[row[f"at_{name}"]] for name, molecules in sets.items()})

    def _listed(self) -> tuple[Indices, Indices, Indices]:
        """There can be billions of triplets, so only those with two small p-values are ever made."""
        cut = LISTED_P
        while True:
            lncrnas, genes = self.lncrnas.candidates(cut), self.genes.candidates(cut)
            if lncrnas.sum(axis=1) @ genes.sum(axis=1) <= _MOST_LISTED:
                break
            cut /= 1.5
        first = pd.DataFrame(np.argwhere(lncrnas), columns=["mirna", "lncrna"])
        second = pd.DataFrame(np.argwhere(genes), columns=["mirna", "gene"])
        mirna, lncrna, gene = first.merge(second).to_numpy(np.intp).T
        return mirna, lncrna, gene

    def _sharing(self, lncrna: ArrayLike, gene: ArrayLike) -> tuple[Indices, Floats]:
        """How many miRNAs each pair shares, and the hypergeometric chance of as many."""
        of_lncrna, of_gene = (
            np.packbits(side.is_target[self.tested > 0].T, axis=1)[np.asarray(at)]
            for side, at in ((self.lncrnas, lncrna), (self.genes, gene))
        )
        bit_sets = (of_lncrna & of_gene, of_lncrna, of_gene)
        counts = np.column_stack([np.bitwise_count(bits).sum(axis=1, dtype=np.intp) for bits in bit_sets])
        distinct, at = np.unique(counts, axis=0, return_inverse=True)
        shared, first, second = distinct.T
        return counts[:, 0], scipy.stats.hypergeom.sf(shared - 1, (self.tested > 0).sum(), first, second)[at]

    def _weights(self, mirna: ArrayLike, shared_p: ArrayLike) -> Floats:
        place = self.mirnas.features["abundance"].rank(ascending=False).to_numpy()[np.asarray(mirna)]
        of_mirna = np.where(place <= MOST_ABUNDANT, 1, _SCARCE_WEIGHT)
        return of_mirna * np.where(np.asarray(shared_p) < _SHARED_P, 1, _UNSHARED_WEIGHT)

    def _mean_weight(self) -> float:
        """Over all the tested triplets, from a fixed random sample of them."""
        random = np.random.default_rng(0)
        draws = random.multinomial(_WEIGHT_DRAWS, self.tested / self.tested.sum())
        drawn = np.flatnonzero(draws)
        lncrna, gene = (
            np.concatenate([random.choice(np.flatnonzero(side.is_target[at]), draws[at]) for at in drawn])
            for side in (self.lncrnas, self.genes)
        )
        return float(self._weights(drawn.repeat(draws[drawn]), self._sharing(lncrna, gene)[1]).mean())


def partial_correlation(r: pd.Series, first: pd.Series, second: pd.Series) -> pd.Series:
    """What is left of `r` without a third variable, whose correlations with the two are given."""
    return (r - first * second) / np.sqrt(((1 - first**2) * (1 - second**2)).clip(1e-12))


def _check(cohort: Cohort) -> None:
    if lacking := [assay for assay in _ASSAYS if assay not in cohort.assays]:
        raise AnalysisError(
            f"Sponges need miRNA, lncRNA and mRNA expression, and cohort {cohort.name} has no "
            f"{' or '.join(lacking)} file."
        )
    if (size := len(cohort.samples)) < FEWEST_SAMPLES:
        raise AnalysisError(f"Cohort {cohort.name} has {size} samples; sponges need {FEWEST_SAMPLES}.")


def _target_matrix(targets: pd.DataFrame, mirnas: Molecules, others: Molecules) -> Mask:
    links = link_targets(targets[["mirna", "mature", "gene"]], mirnas.features, others.features)
    is_target = np.zeros((len(mirnas.values), len(others.values)), bool)
    is_target[links["first"], links["second"]] = True
    return is_target


def anticorrelation_p(
    mirnas: Molecules, lncrnas: Molecules, genes: Molecules, is_normal: Mask
) -> list[Floats]:
    """miRNAs x lncRNAs and miRNAs x genes: one-sided p-values of damped rank correlations, by Fisher's z.

    A miRNA's z is shrunk where its spread over all molecules is wider than chance would make it: such a
    miRNA follows a factor that damping left, and is correlated with any gene.
    """
    groups = is_normal.astype(np.intp)
    own, others = damped(
        normal_scores(mirnas.values, groups), normal_scores(np.vstack([lncrnas.values, genes.values]), groups)
    )
    r = own @ others.T
    z = np.arctanh(r.clip(-0.9999, 0.9999)) * np.float32(np.sqrt(len(groups) - len(set(groups)) - 2))
    if len(others) >= _FEWEST_FOR_SPREAD:
        z /= (np.median(np.abs(z), axis=1, keepdims=True) / _MEDIAN_OF_ABS_NORMAL).clip(1)
    return np.hsplit(ndtr(z.astype(float)), [len(lncrnas.values)])


def _correlations(first: Singles, rows: Indices, second: Singles, other_rows: Indices) -> Floats:
    blocks = row_blocks((len(rows), first.shape[1]))
    parts = [np.vecdot(first[rows[block]], second[other_rows[block]]) for block in blocks]
    return np.concatenate([[], *parts]).clip(-1, 1)
