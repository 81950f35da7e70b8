"""Biomarkers where there are none: BRCA72's normals, split at random into two groups.

python -m benchmarks.studies.biomarker_null $GRAPHMIR_DATA
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.biomarkers import breast_cohort
from graphmir.analytics.biomarkers.features import FEATURE_SETS
from graphmir.analytics.biomarkers.validation import held_out_margins, performance, prepare_folds
from graphmir.analytics.significance import EdgeTest
from graphmir.model.cohort import NORMAL, TUMOUR, Cohort


def null_aucs(
    cohort: Cohort, targets: pd.DataFrame, splits: int, folds: int = 10, sets: Iterable[str] = FEATURE_SETS
) -> pd.DataFrame:
    """Every model's performance in each `split` of the normals into equal "normals" and "tumours"."""
    samples = cohort.samples[cohort.is_normal].reset_index(drop=True)
    assays = {
        name: replace(assay, values=assay.values[:, cohort.is_normal])
        for name, assay in cohort.assays.items()
    }
    tables = []
    for split in range(splits):
        relabelled = np.random.default_rng(split).permutation(len(samples)) % 2
        null = Cohort(cohort.name, samples.assign(tissue=np.where(relabelled, TUMOUR, NORMAL)), assays)
        margins = held_out_margins(prepare_folds(null, targets, EdgeTest(), folds, split), sets)
        tables.append(performance(margins, null.samples)[0].assign(split=split))
    return pd.concat(tables)


if __name__ == "__main__":
    aucs = null_aucs(*breast_cohort(Path(sys.argv[1])), splits=20)
    print(aucs.pivot_table("auc", "kind", "classifier", margins=True).round(3))
