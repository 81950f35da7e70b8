"""The study's design as a linear model, value ~ tissue + batch, and the removal of its batch term."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmir.analytics.arrays import Floats, Indices, Mask, Singles, row_blocks
from graphmir.model.cohort import NORMAL
from graphmir.model.errors import AnalysisError


def batch_codes(samples: pd.DataFrame) -> Indices:
    """Each sample's batch as a number from 0. Samples with no batch recorded form one of their own."""
    if "batch" not in samples:
        return np.zeros(len(samples), np.intp)
    return pd.factorize(samples["batch"], sort=True, use_na_sentinel=False)[0]


def design_matrix(samples: pd.DataFrame) -> Floats:
    """Samples x terms: the intercept, being a tumour, and each batch but the first, centred."""
    codes = batch_codes(samples)
    is_normal = (samples["tissue"] == NORMAL).to_numpy()
    if is_normal.any() and not is_normal.all() and not np.isin(codes[is_normal], codes[~is_normal]).any():
        raise AnalysisError(
            "Batch and group cannot be told apart: no batch holds samples of both groups, so any difference "
            "between the groups may be the batches'. Add samples that bridge the batches, or, "
            "if the sample sheet's `batch` column is not a technical batch, give it another name."
        )
    batches = np.eye(codes.max() + 1)[codes, 1:]
    tumour = ~is_normal if is_normal.any() else is_normal
    return np.column_stack([np.ones(len(samples)), tumour, batches - batches.mean(axis=0)])


class LinearFit:
    """Least squares of each row of `values` on `design`, over the samples in which it was measured.

    `measured` and `inverse` (of the normal equations) have one row for all when nothing is missing.
    """

    def __init__(self, values: NDArray[np.floating], design: Floats) -> None:
        missing = np.isnan(values)
        self.design = design
        self.values = values.astype(np.float64)
        self.values[missing] = 0
        self.measured = 1.0 - (missing if missing.any() else missing[:1])
        self.gram = np.stack([(self.measured * term) @ design for term in design.T], axis=1)
        self.inverse = np.linalg.pinv(self.gram, rtol=1e-10, hermitian=True)
        self.coefficients = (self.inverse @ (self.values @ design)[:, :, None])[:, :, 0]

    def batch_effects(self) -> Floats:
        """What the batches add to each value."""
        return self.coefficients[:, 2:] @ self.design[:, 2:].T


def remove_batches(values: Singles, samples: pd.DataFrame, *, in_place: bool = False) -> Singles:
    """Subtract each batch's offset from molecules x samples, and keep the tissue effect.

    This is the model of limma's `removeBatchEffect`. With one batch, `values` itself comes back.
    """
    design = design_matrix(samples)
    if design.shape[1] == 2:
        return values
    corrected = values if in_place else values.copy()
    for rows in row_blocks(values.shape):
        corrected[rows] -= LinearFit(values[rows], design).batch_effects()
    return corrected


def shuffled_normals(samples: pd.DataFrame, times: int, seed: int = 0) -> Mask:
    """Shuffles x samples: which are "normal" after the tissue labels are shuffled within each batch."""
    codes, random = batch_codes(samples), np.random.default_rng(seed)
    shuffled = np.tile((samples["tissue"] == NORMAL).to_numpy(), (times, 1))
    for batch in np.unique(codes):
        shuffled[:, codes == batch] = random.permuted(shuffled[:, codes == batch], axis=1)
    return shuffled
