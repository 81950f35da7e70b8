"""Which rows of a stored matrix stand for which molecule of an assay."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmir.loaders.expression.expression import skipped_features
from graphmir.loaders.names.naming import counted
from graphmir.model.cohort import Assay

REPEATED = "the same molecule as a row with a higher mean"


def build_assay(
    role: str, rows: pd.DataFrame, values: NDArray[np.float32], scale: str
) -> tuple[Assay, pd.DataFrame, list[str]]:
    """An assay of `rows`, the rows that it leaves out, and notes.

    `rows` has a stored matrix's columns, the resolved `name`, `mature` and `locus`, and each one's `row` of
    `values`. Different loci of a miRNA add up. Of other rows of one molecule, the highest mean is kept.
    """
    form = ["name", "mature", "locus"]
    repeats = rows[rows.duplicated(form, keep=False)]
    rivals = values[repeats["row"].to_numpy()]
    merits = {
        "mean": np.nanmean(rivals, axis=1, dtype=np.float64),
        "cells": [row.tobytes() for row in rivals],
    }
    ranked = repeats.assign(**merits).sort_values(["mean", "cells", "typed"], ascending=False)
    kept = rows.drop(ranked.index[ranked.duplicated(form)]).sort_values(form, ignore_index=True)
    left_out = rows[~rows["row"].isin(kept["row"])].drop_duplicates("row")

    first = ~kept.duplicated(["name", "mature"]).to_numpy()
    sources, molecules = kept["row"].to_numpy(), first.cumsum() - 1
    result = values[sources[first]]
    summed = np.unique(molecules[~first])
    # Values that are never negative are taken to be log2(x + 1), as every converted scale is.
    offset = float(len(summed) > 0 and np.fmin.reduce(values, axis=None) >= 0)
    for molecule in summed:
        linear = np.exp2(values[sources[molecules == molecule]], dtype=np.float64) - offset
        result[molecule] = np.log2(linear.sum(axis=0) + offset)

    notes = []
    if len(summed):
        notes.append(f"{role}: summed the loci of {counted(len(summed), 'miRNA')} on the linear scale.")
    features = kept.loc[first, ["name", "mature"]].reset_index(drop=True)
    return Assay(features, result, scale), skipped_features(left_out, REPEATED), notes
