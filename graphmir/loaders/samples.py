"""Which sample a file's label means, and that sample's patient and tissue.

A loader turns its labels into names with `sample_names`, and describes those with `sample_table`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from graphmir.loaders.barcodes import barcode
from graphmir.loaders.sample_sheet import Sheet
from graphmir.model.cohort import TUMOUR
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT


def sample_key(typed: str) -> str:
    """Equal for one sample's spellings: any case or separator, R's leading X, a barcode of any length."""
    if code := barcode(typed):
        return code.sample
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]", "-", typed.strip().casefold()))


def sample_names(files: Sequence[Sequence[str]], sheets: Sequence[Sheet] = ()) -> dict[str, str]:
    """The sample that each label of each file means. It is spelled as in a sheet, or else the first file.

    A barcode is cut to its sample, and a patient's barcode means that patient's only tumour in the files.
    """
    groups = [*(sheet.rows["sample"].tolist() for sheet in sheets), *files]
    keys = {label: sample_key(label) for group in groups for label in group}
    spellings: dict[str, list[set[str]]] = defaultdict(lambda: [set() for _ in groups])
    for position, group in enumerate(groups):
        for label in group:
            spellings[keys[label]][position].add(label)
    tumours = defaultdict(set)
    for label in (label for labels in files for label in labels):
        if (code := barcode(label)) and code.tissue == TUMOUR:
            tumours[code.patient].add(code.sample)
    names = {}
    for label, key in keys.items():
        if barcode(label):
            names[label] = min(tumours[key]) if len(tumours[key]) == 1 else key
        else:
            # Labels that one file tells apart, such as 1-2 and 1.2, are different samples.
            apart = any(len(labels) > 1 for labels in spellings[key])
            names[label] = label if apart else min(next(filter(None, spellings[key])))
    return names


def sample_table(
    names: Iterable[str], sheets: Sequence[Sheet] = (), *, default: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """`Cohort.samples` for these `sample_names`, and notes for the user.

    The tissue is the first sheet's that gives one, else the barcode's, else `default`.
    A sample with none is left out.
    """
    names = sorted(set(names))
    codes = [barcode(name) for name in names]
    samples = pd.DataFrame(
        {
            "sample": names,
            "patient": [code.patient if code else name for code, name in zip(codes, names, strict=True)],
            "tissue": [code and code.tissue for code in codes],
        },
        dtype=TEXT,
    )
    samples, notes = _described(samples, sheets)
    samples["tissue"] = samples["tissue"].fillna(default) if default else samples["tissue"]
    unknown = samples["tissue"].isna()
    if unknown.all():
        cause = "They are not TCGA sample barcodes, so nothing says"
        cause = f"{sheets[0].path.name} does not say" if sheets else cause
        raise InputError(
            f"The samples are {listed(names)}. {cause} which of them are tumours. Give --samples a sheet "
            "with these names in a column `sample`, and normal or tumour in a column `tissue`."
        )
    if unknown.any():
        notes.append(f"Left out, as neither normal nor tumour: {listed(samples['sample'][unknown])}.")
    if metastatic := [code.sample for code in codes if code and code.is_metastatic]:
        notes.append(f"Metastatic, and counted as tumours: {listed(metastatic)}.")
    return samples[~unknown].reset_index(drop=True), notes


def matching_samples(samples: pd.DataFrame, typed: str) -> list[str]:
    """The samples that `typed` may mean: by name, else the tumours of the patient of that name."""
    key = sample_key(typed)
    for chosen in (
        samples["sample"] == typed,
        samples["sample"].map(sample_key) == key,
        (samples["patient"].map(sample_key) == key) & (samples["tissue"] == TUMOUR),
    ):
        if chosen.any():
            return samples["sample"][chosen].tolist()
    return []


def listed(names: Iterable[str], most: int = 5) -> str:
    """`a, b`, or `a, b, c, d, e and 7 more`."""
    names = sorted(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _described(samples: pd.DataFrame, sheets: Sequence[Sheet]) -> tuple[pd.DataFrame, list[str]]:
    """`samples` with what the sheets say. A later sheet fills only what the earlier ones left open."""
    said = pd.DataFrame(index=samples.index, columns=["patient", "tissue"], dtype=TEXT)
    notes = [note for sheet in sheets for note in sheet.notes]
    for sheet in sheets:
        lines = _sheet_lines(samples["sample"], said["patient"].fillna(samples["patient"]), sheet)
        if absent := [name for name, line in zip(samples["sample"], lines, strict=True) if not line]:
            notes.append(f"Not in {sheet.path.name}: {listed(absent)}.")
        rows = pd.concat([sheet.rows[["patient", "tissue", "batch"]], sheet.facts], axis=1)
        # What a sheet says of a patient's tissue is about the tumour, and must not relabel the normal.
        of_patients = sheet.rows["sample"].map(lambda name: bool((code := barcode(name)) and not code.code))
        coded = (
            samples["tissue"].notna() & of_patients.astype(bool).reindex(lines, fill_value=False).to_numpy()
        )
        rows = rows.reindex(lines).reset_index(drop=True)
        rows["tissue"] = rows["tissue"].mask(coded)
        for name, cells in rows.dropna(axis=1, how="all").items():
            if name not in said:
                said[name] = cells
            elif said[name].dtype == cells.dtype:
                said[name] = said[name].fillna(cells)
    overruled = samples["sample"][
        (said["tissue"].fillna(samples["tissue"]) != samples["tissue"]) & samples["tissue"].notna()
    ]
    for name in overruled:
        if (code := barcode(name)) and code.is_metastatic:
            raise InputError(f"The sample sheet lists {name} as normal, but its barcode is a metastasis's.")
    if len(overruled):
        notes.append(f"The sheet overrules the barcode's tissue: {listed(overruled)}.")
    return samples[["sample"]].join(said.fillna(dict(samples[["patient", "tissue"]].items()))), notes


def _sheet_lines(names: pd.Series, patients: pd.Series, sheet: Sheet) -> list[int]:
    """The line that describes each sample or else its patient, or 0. Of two vials' lines, the first's."""
    _check_repeats(sheet)
    typed = sheet.rows["sample"].sort_values(ascending=False)
    exact = {name: line for line, name in typed.items()}
    loose = {sample_key(name): line for line, name in typed.items()}
    return [
        exact.get(name) or loose.get(sample_key(name)) or loose.get(sample_key(patient), 0)
        for name, patient in zip(names, patients, strict=True)
    ]


def _check_repeats(sheet: Sheet) -> None:
    rows = sheet.rows
    whole = pd.concat([rows[["sample", "tissue", "patient", "batch"]], sheet.facts], axis=1).drop_duplicates()
    vials = rows["sample"].map(lambda name: code.sample if (code := barcode(name)) else name)
    tissues = rows[["tissue"]].assign(sample=vials).dropna().drop_duplicates()
    for table in (whole, tissues):
        if (repeated := table["sample"].duplicated(keep=False)).any():
            name = table["sample"][repeated].iloc[0]
            first, second = table.index[table["sample"] == name][:2]
            raise InputError(
                f"{sheet.path.name}, lines {first} and {second}: both describe {name}, "
                "and they differ. Keep one."
            )
