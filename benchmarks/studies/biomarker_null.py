"""Biomarkers where there are none: a cohort's normals, split at random into two groups."""

from collections.abc import Iterable

import pandas as pd

from benchmarks.cohorts import subsample
from graphmir.analytics.biomarkers.features import FEATURE_SETS
from graphmir.analytics.biomarkers.validation import held_out_margins, performance, prepare_folds
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.model.cohort import Cohort


def null_aucs(
    cohort: Cohort, targets: pd.DataFrame, splits: int, folds: int = 10, sets: Iterable[str] = FEATURE_SETS
) -> pd.DataFrame:
    """Every model's performance in each `split` of the normals into equal "normals" and "tumours"."""
    half, tables = cohort.is_normal.sum() // 2, []
    for split in range(splits):
        null = subsample(cohort, half, half, split, null=True)
        margins = held_out_margins(prepare_folds(null, targets, EdgeTest(), folds, split), sets)
        tables.append(performance(margins, null.samples)[0].assign(split=split))
    return pd.concat(tables)
