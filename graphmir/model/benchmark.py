"""A published miRNA-disease benchmark, exactly as its authors used it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Names and matrices in the published order, with no name cleaned: a disease may recur with a space.

    `associations` is miRNAs x diseases, 1 for a known pair and else 0. `semantic1` and `semantic2` are the
    two semantic models over diseases, and `functional` is over miRNAs. A mask is true where that similarity
    exists; elsewhere the Gaussian kernel stands.
    """

    mirnas: list[str]
    diseases: list[str]
    associations: NDArray[np.float64]
    semantic1: NDArray[np.float64]
    semantic2: NDArray[np.float64]
    semantic_mask: NDArray[np.bool_]
    functional: NDArray[np.float64]
    functional_mask: NDArray[np.bool_]
