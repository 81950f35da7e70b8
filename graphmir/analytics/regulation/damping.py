"""Expression with its broad factors damped, so that what is left of a correlation is specific.

Purity, cell mix and library quality move thousands of genes together, and most miRNAs with them.
"""

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.special import ndtri

from graphmir.analytics.arrays import Indices, Singles, row_blocks

# The time grows with the cube of the samples, and so many show the broad factors well enough.
_MOST_DAMPED_TOGETHER = 1_500


def normal_scores(values: Singles, groups: Indices) -> Singles:
    """Each row's values as the normal scores of their ranks within each group of samples. Missing is 0."""
    scores = np.empty_like(values)
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        for rows in row_blocks(values.shape):
            ranks = pd.DataFrame(values[rows][:, members]).rank(axis=1).to_numpy()
            measured = np.isfinite(ranks).sum(axis=1, keepdims=True).clip(1)
            block = np.nan_to_num(ndtri((ranks - 0.5) / measured))
            scores[rows, members] = block - block.mean(axis=1, keepdims=True)
    return scores


def damped(mirnas: Singles, genes: Singles) -> tuple[Singles, Singles]:
    """Both as rows whose products are correlations with the genes' factors damped."""
    mirnas, genes = unit_rows(mirnas), unit_rows(genes)
    size = genes.shape[1]
    for members in np.array_split(np.arange(size), -(-size // _MOST_DAMPED_TOGETHER)):
        part = slice(members[0], members[-1] + 1)
        shrink = _damping(genes[:, part])
        mirnas[:, part], genes[:, part] = mirnas[:, part] @ shrink, genes[:, part] @ shrink
    return unit_rows(mirnas), unit_rows(genes)


def _damping(genes: Singles) -> Singles:
    """The samples x samples matrix that shrinks each of the genes' factors by its strength."""
    strengths, factors = eigh(genes.T @ genes, driver="evd", overwrite_a=True)
    # With more samples than genes, the strengths past the genes' number are all 0.
    typical = np.median(strengths[-min(genes.shape) :].clip(1e-6))
    factors /= (strengths.clip(0) + typical) ** 0.25
    return factors @ factors.T


def unit_rows(values: Singles) -> Singles:
    """Each row centred and at length 1, so that products of rows are correlations. A constant row is 0."""
    centred = values - values.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.vecdot(centred, centred)).clip(1e-9)[:, None]
    return centred
