"""Decoupling: a miRNA's loss of correlation with its targets in the tumours, beyond that with random genes.

ΔPCC cannot see it when neither partner's level moves. A pair's loss is sign(z_n) (z_n - z_t), for the Fisher
z of its correlation in the normals and in the tumours. A miRNA's excess is its targets' mean loss less that
of random genes that are expressed as highly.

Chance enters twice, and a miRNA must clear both. Other genes might have given that excess, which random
target sets test. And other patients might not: all its correlations share its own few values, so they err
together, which only shuffled tissue labels can show.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse import csc_array
from scipy.special import stdtr

from graphmir.analytics.arrays import Floats, Indices, Mask, Singles, row_blocks
from graphmir.analytics.expression.batches import shuffled_normals
from graphmir.analytics.expression.detection import LEAST_MEASURED
from graphmir.analytics.networks.controls.random_targets import TargetSets
from graphmir.analytics.networks.pairs import PairedCohort

SHUFFLES = 60
_SHUFFLES_A_ROUND = 500
_ENOUGH_MATCHES = 10
# The least FDR that counting can show is one over this.
_SHUFFLES_A_TEST = 60


@dataclass(frozen=True, eq=False)
class Decoupling:
    """`z` is each miRNA's score: its excess loss, in standard deviations of chance. It is negative where
    the coupling tightened. `targets` and `panel` are the losses behind it."""

    sets: TargetSets
    z: Floats
    targets: Singles
    panel: Singles

    def shuffle_p(self) -> Floats:
        """One-sided p-values against shuffled tissue labels."""
        return stdtr(SHUFFLES - 1, -self.z)

    def p(self, tests: int = 0) -> Floats:
        """The larger of those and the p-values against random target sets."""
        return np.maximum(self.shuffle_p(), self.sets.p_values(self.targets, self.panel, tests=tests))


def decoupling(cohort: PairedCohort, sets: TargetSets, columns: Indices | None = None) -> Decoupling:
    """Score the miRNAs of `sets`, on the samples `columns` (by default all)."""
    columns = np.arange(len(cohort.samples)) if columns is None else columns
    samples = cohort.samples.iloc[columns]
    labels = [cohort.is_normal[columns], *shuffled_normals(samples, SHUFFLES)]
    excess, targets, panel = _excess_losses(cohort.values, sets, np.array(labels), columns)
    variances = sets.panel_means(panel**2) - sets.panel_means(panel) ** 2
    between_genes = (sets.band_shares() * variances).sum(axis=1) / sets.sizes
    spread = np.sqrt(np.maximum(excess[1:].var(axis=0, ddof=1), between_genes).clip(1e-12))
    # Missing values weaken a correlation, which would pass for decoupling.
    in_tumours = cohort.values[np.ix_(sets.mirnas, columns[~labels[0]])]
    measured = np.isfinite(in_tumours).mean(axis=1) >= LEAST_MEASURED
    z = np.where(measured, (excess[0] - excess[1:].mean(axis=0)) / spread, 0)
    return Decoupling(sets, z, targets, panel)


def counted_p(cohort: PairedCohort, sets: TargetSets, tests: int) -> Floats:
    """The share of shuffles with as large an excess, resolved as far as the FDR over so many `tests` needs.

    The shuffles' excess is skewed, so its far tail is heavier than `shuffle_p` takes it to be.
    """
    columns = np.arange(len(cohort.samples))
    matches, shuffles = np.zeros((2, len(sets.mirnas)), np.intp)
    for seed in count(1):
        is_open = matches < _ENOUGH_MATCHES
        unmatched = max(1, np.count_nonzero(matches == 0))
        if not is_open.any() or shuffles.max() * unmatched >= _SHUFFLES_A_TEST * tests:
            break
        labels = np.array([cohort.is_normal, *shuffled_normals(cohort.samples, _SHUFFLES_A_ROUND, seed)])
        excess = _excess_losses(cohort.values, sets.only(is_open), labels, columns)[0]
        matches[is_open] += (excess[1:] >= excess[0]).sum(axis=0)
        shuffles[is_open] += _SHUFFLES_A_ROUND
    return (matches + 1) / (shuffles + 1)


def excess_loss(cohort: PairedCohort, sets: TargetSets) -> Floats:
    """Each miRNA's excess loss, which `decoupling` measures against chance."""
    return _excess_losses(cohort.values, sets, cohort.is_normal[None], np.arange(len(cohort.samples)))[0][0]


def _excess_losses(
    values: Singles, sets: TargetSets, labels: Mask, columns: Indices
) -> tuple[Floats, Singles, Singles]:
    """Labellings x miRNAs of excess loss; then, under the first labelling, each pair's loss and the panel's.

    Each row of `labels` marks the normals among the samples `columns`, the first truly.
    """

    def standardised(rows: Indices) -> Singles:
        return _within_tissues(values[np.ix_(rows, columns)], labels[0])

    mirnas, panel = standardised(sets.mirnas), standardised(sets.panel)
    members = labels.T.astype(np.float32)
    mirna_moments = _moments(mirnas, members)

    # The pairs go gene by gene, so that no standardised copy of the whole matrix is needed.
    sums = np.zeros((len(sets.mirnas), len(labels)))
    first_losses = np.empty(len(sets.pairs), np.float32)
    by_gene = np.argsort(sets.genes, kind="stable")
    for block in row_blocks((len(by_gene), len(columns))):
        pairs = by_gene[block]
        rows, gene = np.unique(sets.genes[pairs], return_inverse=True)
        genes, owner = standardised(rows), sets.owner[pairs]
        products = mirnas[owner] * genes[gene]
        inside = products @ members
        whole = products.sum(axis=1, keepdims=True)
        losses = _loss(inside, whole, mirna_moments[:, :, owner], _moments(genes, members)[:, :, gene])
        owns = csc_array((np.ones(len(owner)), owner, np.arange(len(owner) + 1)), (len(sums), len(owner)))
        sums += owns @ losses
        first_losses[pairs] = losses[:, 0]

    excess, shares = sums.T / sets.sizes, sets.band_shares()
    whole = mirnas @ panel.T
    panel_moments = _moments(panel, members)
    for k in reversed(range(len(labels))):
        inside = mirnas[:, labels[k]] @ panel[:, labels[k]].T
        losses = _loss(inside, whole, mirna_moments[..., k, None], panel_moments[..., k])
        excess[k] -= (shares * sets.panel_means(losses)).sum(axis=1)
    return excess, first_losses, losses


def _within_tissues(values: Singles, is_normal: Mask) -> Singles:
    """Centre and scale each tissue, so that a shuffle mixes correlations and not levels. Missing is 0."""
    scaled = np.empty_like(values)
    for tissue in (is_normal, ~is_normal):
        part = values[:, tissue].astype(float)
        missing = np.isnan(part)
        part[missing] = 0
        part -= part.sum(axis=1, keepdims=True) / (~missing).sum(axis=1, keepdims=True).clip(1)
        part[missing] = 0
        scaled[:, tissue] = part / np.sqrt(np.vecdot(part, part) / part.shape[1]).clip(1e-6)[:, None]
    return scaled


def _moments(values: Singles, members: Singles) -> Singles:
    """(normals, tumours) x (sum / sqrt(n), 1 / sqrt(centred sum of squares)) x molecules x labellings."""
    moments = []
    for group in (members, 1 - members):
        offset = values @ group / np.sqrt(group.sum(axis=0))
        moments.append([offset, 1 / np.sqrt((values**2 @ group - offset**2).clip(1e-3))])
    return np.array(moments)


def _loss(inside: Singles, whole: Singles, x: Singles, y: Singles) -> Singles:
    """From the sums of products among the normals and among all samples, and both partners' `_moments`."""
    normal, tumour = (
        np.arctanh(((products - x[group, 0] * y[group, 0]) * x[group, 1] * y[group, 1]).clip(-0.999, 0.999))
        for group, products in enumerate((inside, whole - inside))
    )
    return np.copysign(np.float32(1), normal) * (normal - tumour)
