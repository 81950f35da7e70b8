"""A sample sheet, the user's own or the GDC's."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from graphmir.loaders.table import header_key, is_missing, read_table, to_numbers
from graphmir.loaders.table.numbers import is_number
from graphmir.model.cohort import NORMAL, RESERVED_SAMPLE_COLUMNS, TUMOUR
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT
from graphmir.model.source import Request

# These columns say what a sample is called in one expression file, where the files do not agree.
LINKS = ("mirna_sample", "mrna_sample", "lncrna_sample")
COLUMNS = {
    "sample": ("sample", "sample id", "sample name", "sample barcode", "barcode", "geo accession", "id"),
    "tissue": ("tissue", "tissue type", "sample type", "condition", "group", "type"),
    "patient": (
        *("patient", "patient id", "case id", "bcr patient barcode", "subject", "subject id"),
        *("donor", "donor id", "individual", "individual id", "participant", "participant id"),
    ),
    "batch": ("batch", "batch id", "batch number", "batch no", "sequencing batch"),
    "file_name": (),
} | dict.fromkeys(LINKS, ())

_ABOUT_FILES = {"fileid", "datacategory", "datatype"}
_NORMAL = re.compile(
    r"^(n|nt|nat)$|\b(normals?|healthy|controls?|ctrl|adjacent|(non|para|peri) ?(tumo|cancer|carcin)\w*)\b"
)
_TUMOUR = re.compile(
    r"^(t|tp|tm|case|primary)$|\b(tumou?r\w*|cancer\w*|malignant|metasta\w+|recurrent|\w*(carcin|sarc)oma)\b"
)
_NOT_GIVEN = r"(?i)\[(not \w+|unknown|discrepancy)\]|'?--|not reported"


@dataclass(frozen=True, eq=False)
class Sheet:
    """`rows` has `COLUMNS` as text, and `facts` the other columns as text or numbers, both by line."""

    path: Path
    rows: pd.DataFrame
    facts: pd.DataFrame
    notes: list[str]


def given_sheets(request: Request, columns: str | None = None) -> list[Sheet]:
    """The sheets of `--samples`, in the order of their names."""
    return [read_sheet(path, columns) for path in sorted(request.files.get("samples", ()))]


def read_sheet(path: Path, columns: str | None = None) -> Sheet:
    """Read a sheet whose rows are samples, or patients. `tissue` becomes "normal", "tumour" or null."""
    table = read_table(path, COLUMNS, ["sample|patient"], columns, others=True)
    rows = table.cells.apply(_blanked)
    rows["sample"] = rows["sample"] if "sample" in table.found else rows["patient"]
    if "file_name" in table.found:
        # The GDC lists a pooled sample once for each of its parts.
        for role in ("sample", "patient"):
            rows[role] = rows[role].map(lambda cell: min(cell.split(", ")), na_action="ignore").astype(TEXT)
    # pandas writes whole numbers as 1.0 in a column that has a gap.
    rows["batch"] = rows["batch"].str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    unnamed = rows["sample"].isna()
    notes = list(table.notes)
    if left_out := sorted([*table.skipped["line"], *rows.index[unnamed]]):
        notes.append(
            f"{path.name}: ignored {len(left_out):,} rows that describe no sample, "
            f"the first on line {left_out[0]}."
        )
    others = {str(name): _blanked(cells) for name, cells in table.others.items()}
    if "tissue" in table.found:
        others = {table.found["tissue"]: rows["tissue"]} | others
    # A column named `tissue` or `group` may be about something else, such as the organ.
    headings = {header_key(name) for name in (*COLUMNS["tissue"], table.found.get("tissue", "tissue"))}
    telling = (name for name, cells in others.items() if header_key(name) in headings and _says_tissue(cells))
    heading = next(telling, None)
    rows["tissue"] = _tissues(others.pop(heading)[~unnamed].dropna(), heading, path) if heading else None
    facts = {
        f"sheet_{name}" if name in (*RESERVED_SAMPLE_COLUMNS, *COLUMNS) else name: _typed(
            cells, name, path, notes
        )
        for name, cells in others.items()
        if not ("file_name" in table.found and header_key(name) in _ABOUT_FILES)
    }
    return Sheet(path, rows[~unnamed].astype(TEXT), pd.DataFrame(facts, index=rows.index)[~unnamed], notes)


def tissue_of(typed: str) -> str | None:
    """Normal or tumour, for the words that sheets use. Normal tissue is often described by its tumour."""
    text = re.sub(r"[\W_]+", " ", typed.casefold()).strip()
    if _NORMAL.search(text) and not (_TUMOUR.search(text) and re.search(r"metasta|control", text)):
        return NORMAL
    return TUMOUR if _TUMOUR.search(text) and not re.search(r"\b(no|not|non|free|control)\b", text) else None


def _says_tissue(cells: pd.Series) -> bool:
    return any(map(tissue_of, cells.dropna().unique()))


def _tissues(cells: pd.Series, heading: str, path: Path) -> pd.Series:
    tissues = cells.map({typed: tissue_of(typed) for typed in cells.unique()}).astype(TEXT)
    if tissues.isna().any():
        line = tissues.index[tissues.isna()][0]
        raise InputError(
            f"{path.name}, line {line}: {cells[line]!r} in column {heading!r} is "
            "neither normal nor tumour. Write one of those, or leave the cell empty."
        )
    return tissues


def _blanked(cells: pd.Series) -> pd.Series:
    return cells.mask((is_missing(cells) & (cells.str.lower() != "none")) | cells.str.fullmatch(_NOT_GIVEN))


def _typed(cells: pd.Series, name: str, path: Path, notes: list[str]) -> pd.Series:
    """Numbers, if every cell is one."""
    try:
        numbers = to_numbers(cells, lambda row: f"{path.name}, line {cells.index[row]}")
        return pd.Series(numbers, index=cells.index)
    except InputError as error:
        if 2 * is_number(cells).sum() > cells.count():
            notes.append(f"The column {name!r} is kept as text. {error}")
        return cells
