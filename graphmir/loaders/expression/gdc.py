"""The GDC's files of one sample each (miRNA, isoform, STAR, HTSeq), alone or in a download folder."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from graphmir.loaders import limits
from graphmir.loaders.expression.expression import Expression, feature_table, side_by_side
from graphmir.loaders.expression.scale import COUNTS, PER_MILLION
from graphmir.loaders.names.naming import counted
from graphmir.loaders.sample_sheet import Sheet
from graphmir.loaders.samples import listed
from graphmir.loaders.table import Table, read_lines, read_table, skipped_rows
from graphmir.loaders.table.sheets import file_form
from graphmir.model.errors import InputError
from graphmir.model.progress import progress

# Of several layouts with as many files, the earlier is used.
_SIGNS = {
    "isoform": r"^(?=.*mirna.id).*isoform.coords",
    "miRNA": r"^(?=.*mi.?rna.id).*read.count",
    "STAR": r"^(?=.*gene.id).*\bunstranded|\An_unmapped(\t\d+){3}",
    "HTSeq": r"\A\W*(ens[a-z]*g\d[\w.]*\W+\d[\d.,e+-]*|[^\s,;]+\t\d+)\W*$",
}
_COLUMNS = {
    "name": ("mirna id", "gene id"),
    "count": ("read count", "unstranded"),
    "symbol": ("gene name",),
    "biotype": ("gene type",),
    "region": ("mirna region",),
}
_DATA_FILE = re.compile(r"[^.].*\.(txt|tsv|csv|tab|counts?)(\.gz)?", re.IGNORECASE)
_SHEET_FILE = re.compile(r"gdc_sample_sheet.*\.tsv")


def sheets_in(paths: Sequence[Path]) -> list[Path]:
    """The GDC sample sheets that lie in these folders."""
    folders = {path for path in paths if path.is_dir()}
    return sorted(
        file for folder in folders for file in folder.rglob("*") if _SHEET_FILE.fullmatch(file.name)
    )


def layout_of(path: Path) -> str | None:
    """Which file of one sample this is, if it is one."""
    if file_form(path) != "text":
        return None
    lines = (line[:300].strip() for _, line in islice(read_lines(path), 10))
    head = "\n".join(line for line in lines if line and not line.startswith("#")).lower()
    # Firehose's matrix has the miRNA file's header as its second row, repeated for each sample.
    if head.count("read_count") > 1:
        return None
    layout = next((name for name, sign in _SIGNS.items() if re.search(sign, head, re.MULTILINE)), None)
    return "FPKM" if layout == "HTSeq" and "fpkm" in path.name.lower() else layout


def read_sample_files(
    paths: Sequence[Path], role: str, sheets: Sequence[Sheet]
) -> tuple[Expression, list[Sheet]]:
    """The files of the commonest layout for `role`, and the sheets that name their samples.

    Where no sheet lists any of them, a sample is named after its file, up to the first dot.
    """
    name = listed((path.name for path in paths), 2)
    found = _by_layout(paths, role)
    if not found:
        wanted = "miRNA or isoform quantification" if role == "mirna" else "STAR or HTSeq count"
        raise InputError(
            f"{name}: found no {wanted} files. Check that --{role} names the right file or folder."
        )
    layout = _best_layout(found, sheets)
    files = found.pop(layout)
    notes = [
        f"{name}: ignored {counted(len(others), f'{other} file')}." for other, others in sorted(found.items())
    ]
    used = [sheet for sheet in sheets if _listed_in(sheet, files)]
    samples = {file: sample for sheet in used for file, sample in _listed_in(sheet, files).items()}
    if used and (unlisted := [file.name for file in files if file not in samples]):
        notes.append(f"Left out, as the sample sheet lacks these files: {listed(unlisted, 2)}.")
    samples = samples or {file: _stem(file) for file in files}
    parts: list[Expression] = []
    with progress(f"Reading {layout} files", len(samples)) as advance:
        for file in sorted(samples):
            part = _read(file, layout, samples[file])
            limits.MATRIX_CELLS.check(len(part.features) * len(samples), name)
            if parts and all(
                part.features[column].equals(parts[0].features[column]) for column in ("typed", "id")
            ):
                part = replace(part, features=parts[0].features)
            parts.append(part)
            advance(1)
    # An isoform file lists only what was seen, and the others list everything.
    if layout != "isoform":
        _check_whole(parts)
    joined = side_by_side(name, parts, 0 if layout == "isoform" else np.nan)
    return replace(
        joined, notes=[f"{name}: read {counted(len(parts), f'{layout} file')}.", *notes, *joined.notes]
    ), used


def _by_layout(paths: Sequence[Path], role: str) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in paths:
        inside = (file for file in path.rglob("*") if file.is_file() and _DATA_FILE.fullmatch(file.name))
        for file in inside if path.is_dir() else [path]:
            layout = layout_of(file)
            if layout and (layout in ("isoform", "miRNA")) == (role == "mirna"):
                found[layout].append(file)
    return found


def _best_layout(found: dict[str, list[Path]], sheets: Sequence[Sheet]) -> str:
    """The layout with the most files that a sheet knows, and then with the most files."""
    described = {sample for sheet in sheets for sample in sheet.rows["sample"].tolist()}

    def merit(layout: str) -> tuple[int, int, int]:
        known = {file for sheet in sheets for file in _listed_in(sheet, found[layout])}
        known |= {file for file in found[layout] if _stem(file) in described}
        return len(known), len(found[layout]), -[*_SIGNS, "FPKM"].index(layout)

    return max(found, key=merit)


def _stem(file: Path) -> str:
    return file.name.partition(".")[0]


def _listed_in(sheet: Sheet, files: list[Path]) -> dict[Path, str]:
    """A file may have been unpacked since its download."""
    rows = sheet.rows.dropna(subset="file_name")
    samples = dict(zip(rows["file_name"].str.removesuffix(".gz"), rows["sample"], strict=True))
    return {file: samples[name] for file in files if (name := file.name.removesuffix(".gz")) in samples}


def _read(path: Path, layout: str, sample: str) -> Expression:
    table = read_table(path, _COLUMNS, ["name", "count"], guess=lambda rows: {"name": 0, "count": 1})
    if layout != "FPKM":
        _check_separators(table)
    cells = table.cells.assign(count=table.numbers("count"))
    unnamed = cells.index[cells["name"].isna()]
    skipped = (
        pd.concat([table.skipped, skipped_rows(path.name, unnamed, "no name", "")])
        if len(unnamed)
        else table.skipped
    )
    cells = cells.drop(unnamed)
    if layout == "isoform":
        cells = _by_mature_form(cells)
    ids = cells["name"].where(cells["symbol"].notna())
    features = feature_table(
        path.name, cells.index, cells["symbol"].fillna(cells["name"]), ids, cells["biotype"]
    )
    values = cells[["count"]].to_numpy(np.float32)
    # Any two columns look like HTSeq's, so their values must show what they are.
    scale = {"FPKM": PER_MILLION, "HTSeq": None}.get(layout, COUNTS)
    return Expression(path.name, features, [sample], values, scale, skipped, table.notes)


def _check_separators(table: Table) -> None:
    counts = table.cells["count"]
    dotted = counts[counts.str.contains(".", regex=False)]
    if 0 < len(dotted) < len(counts) and dotted.str.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+").all():
        raise InputError(
            f"{table.path.name}, line {dotted.index[0]}: the point in {dotted.iloc[0]!r} may separate "
            "thousands. Save the counts without separators."
        )


def _by_mature_form(cells: pd.DataFrame) -> pd.DataFrame:
    """Isoforms summed over loci by their region: `mature,MIMAT0000062`, or a part of the hairpin."""
    regions = cells["region"].fillna("unannotated").str.replace(".*,", "", regex=True)
    totals = cells["count"].groupby(regions).transform("sum")
    return cells.assign(name=regions, count=totals).drop_duplicates("name")


def _check_whole(parts: list[Expression]) -> None:
    longest = max(parts, key=lambda part: len(part.features))
    for part in parts:
        names = part.features["typed"]
        if len(names) < len(longest.features) and names.equals(longest.features["typed"][: len(names)]):
            raise InputError(
                f"{part.name}: it ends after {len(names):,} of the {len(longest.features):,} rows that "
                f"{longest.name} has, so it is cut off. Download it again, or remove it."
            )
