"""Which column of each matrix stands for which sample of the cohort."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from graphmir.loaders.barcodes import barcode
from graphmir.loaders.expression.expression import Expression
from graphmir.loaders.sample_sheet import Sheet
from graphmir.loaders.samples import listed, sample_key, sample_names, sample_table
from graphmir.model.errors import InputError


def shared_samples(
    assays: dict[str, Expression], sheets: Sequence[Sheet]
) -> tuple[pd.DataFrame, dict[str, list[int]], list[str]]:
    """The samples that every assay has, the column of each in every assay, and notes on the others."""
    labels = {role: _linked(assay.samples, role, sheets) for role, assay in assays.items()}
    names = sample_names(list(labels.values()), sheets)
    notes: list[str] = []
    columns = {
        role: _one_column_each(assay, [names[label] for label in labels[role]], notes)
        for role, assay in assays.items()
    }
    shared = set.intersection(*map(set, columns.values()))
    if not shared:
        each = "; ".join(
            f"{assays[role].name} has {listed(found, 2) or 'no values'}" for role, found in columns.items()
        )
        raise InputError(
            f"No sample is in every file: {each}. Check that the files are of one study. If they name "
            "a sample differently, give --samples a sheet with the columns sample, tissue, mirna_sample "
            "and mrna_sample."
        )
    for role, found in columns.items():
        if alone := found.keys() - shared:
            notes.append(
                f"{role}: left out {len(alone):,} of {len(found):,} samples, which another file lacks: "
                f"{listed(alone, 3)}."
            )
    samples, told = sample_table(shared, sheets)
    chosen = {role: [found[name] for name in samples["sample"].tolist()] for role, found in columns.items()}
    return samples, chosen, notes + told


def _linked(labels: list[str], role: str, sheets: Sequence[Sheet]) -> list[str]:
    samples: dict[str, str] = {}
    for rows in (sheet.rows for sheet in reversed(sheets)):
        own = rows[f"{role}_sample"]
        own = (own.fillna(rows["mrna_sample"]) if role == "lncrna" else own).dropna()
        samples.update(zip(map(sample_key, own), rows["sample"][own.index], strict=True))
    return [samples.get(sample_key(label), label) for label in labels]


def _one_column_each(assay: Expression, names: list[str], notes: list[str]) -> dict[str, int]:
    """Of a sample's columns: the earliest vial, then the last barcode, then the one with the larger total."""
    values = assay.values
    measured = (np.fmax.reduce(values, axis=0) > 0) | (np.fmin.reduce(values, axis=0) < 0)
    if empty := [label for label, filled in zip(assay.samples, measured, strict=True) if not filled]:
        notes.append(f"{assay.name}: left out, as every value is zero or missing: {listed(empty)}.")
    candidates = defaultdict(list)
    for column in np.flatnonzero(measured).tolist():
        candidates[names[column]].append(column)

    def merit(column: int) -> tuple[int, str, float, list[float]]:
        code, present = barcode(assay.samples[column]), np.nan_to_num(values[:, column])
        vial, rest = (code.vial, code.rest) if code else ("", "")
        return -ord(vial or "A"), rest, present.sum(dtype=np.float64), np.sort(present).tolist()

    chosen = {
        name: max(columns, key=merit) if columns[1:] else columns[0] for name, columns in candidates.items()
    }
    if repeated := [assay.samples[chosen[name]] for name, columns in candidates.items() if columns[1:]]:
        notes.append(
            f"{assay.name}: where a sample has several columns, kept the earliest vial, then the last "
            f"barcode, then the larger total: {listed(repeated, 3)}."
        )
    return chosen
