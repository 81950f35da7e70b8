"""What tables of miRNA-disease and miRNA-gene pairs have in common."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphmir.loaders.names.mirna_spelling import looks_like_mirna
from graphmir.loaders.names.mirnas import NOT_A_MIRNA
from graphmir.loaders.rows import Rows, holds
from graphmir.loaders.table import is_missing
from graphmir.model.schema import TEXT

MIRNA_COLUMNS = (
    "miRNA name", "miRNA", "mir", "microRNA", "mature miRNA", "mature miRNA ID", "miRNA ID", "mirId",
    "miRNAs", "miRNA symbol", "miR name",
)  # fmt: skip
GENE_COLUMNS = (
    "target gene",
    "target symbol",
    "gene symbol",
    "symbol",
    "target",
    "gene",
    "gene name",
    "mRNA",
    "lncRNA",
)
PMID_COLUMNS = ("pmid", "PubMed ID", "PubMed IDs", "PubMed", "References (PMID)", "reference", "references")
LABEL_COLUMNS = ("associated", "association", "known")

_PMID = re.compile(r"(?<![\w./-])(?:PMID:? ?)?(\d{1,9})(?:\.0)?(?![\w.-])", re.IGNORECASE | re.ASCII)
_PMID_LIST = re.compile(r"(?:pmid|\d|[\s;,|/:.\[\]'-])+", re.IGNORECASE)


def columns_where(head: list[list[str]], test: Callable[[str], object]) -> list[int]:
    """The columns in which most cells pass `test`. The first rows may be titles, and do not count."""
    rows = head[min(len(head) // 2, 3) :]
    return [at for at in range(len(rows[0])) if sum(bool(test(row[at])) for row in rows) > 0.6 * len(rows)]


def mirna_and_partner(head: list[list[str]], role: str, test: Callable[[str], object]) -> dict[str, int]:
    """With no header to go by: the column of miRNAs, and the one beside it that passes `test`.

    A header of more than two unknown names is that of some other kind of table, so nothing is guessed.
    """
    mirnas, partners = columns_where(head, looks_like_mirna), columns_where(head, test)
    for at in mirnas:
        first = [looks_like_mirna(row[at]) for row in head].index(True)
        if any(sum(map(bool, row)) > 2 and row[at] for row in head[:first]):
            continue
        for beside in (at + 1, at - 1):
            if beside in partners and beside not in mirnas:
                return {"mirna": at, role: beside}
    return {}


def check_pairs(rows: Rows, partner: str, expected: str) -> None:
    """Leave out what is not a pair of a miRNA and a `partner`, and refuse a file that is mostly that."""
    rows.reject(~holds(looks_like_mirna, rows.kept["mirna"]), NOT_A_MIRNA, "mirna")
    blank = is_missing(rows.kept[partner]) | (rows.kept[partner] == "unknown")
    rows.reject(blank, f"no {partner}", "mirna")
    rows.refuse_if_mostly_rejected(expected)
    negative = holds(re.compile(r"0(\.0)?|no|false", re.IGNORECASE).fullmatch, rows.kept["label"])
    rows.skip(negative, "labelled as not a pair", "label")


def pubmed_ids(text: str) -> list[int]:
    """The ids in a cell that is a list of them. A citation in words has none: its year is no id."""
    if not _PMID_LIST.fullmatch(text):
        return []
    return [number for found in _PMID.findall(text.replace("/", ";")) if (number := int(found))]


def edge_numbers(rows: pd.DataFrame, key: Sequence[str]) -> tuple[np.ndarray, pd.DataFrame]:
    """The number of each row's edge, and the edges' keys in that order."""
    numbers = np.zeros(len(rows), np.int64)
    for column in key:
        codes, distinct = rows[column].factorize()
        numbers = numbers * (len(distinct) + 1) + codes + 1
    numbers, _ = pd.factorize(numbers)
    is_first = np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0
    return numbers, rows.loc[is_first, list(key)].reset_index(drop=True)


def gather(
    numbers: np.ndarray, texts: pd.Series, items: Callable[[str], list], dtype: pd.ArrowDtype
) -> pd.Series:
    """For each edge, the sorted distinct `items` of its rows' texts."""
    codes, distinct = texts.factorize()
    listed = pa.array([items(text) for text in distinct.tolist()], dtype.pyarrow_dtype).take(
        codes[codes >= 0]
    )
    edges = numbers[codes >= 0][pc.list_parent_indices(listed).to_numpy()]
    pairs = pa.table({"edge": edges, "item": listed.flatten()}).group_by(["edge", "item"]).aggregate([])
    pairs = pairs.sort_by([("edge", "ascending"), ("item", "ascending")])
    offsets = np.searchsorted(pairs["edge"].to_numpy(), np.arange(numbers.max(initial=-1) + 2))
    lists = pa.ListArray.from_arrays(offsets.astype(np.int32), pairs["item"].combine_chunks())
    return pd.Series(lists, dtype=dtype)


def joined(first: pd.Series, second: pd.Series) -> pd.Series:
    """Two columns of lists that are written with semicolons, as one."""
    return (first + ";" + second).fillna(first).fillna(second).astype(TEXT)


def split_list(text: str) -> list[str]:
    """The entries of a cell, between semicolons or miRTarBase's double slashes."""
    return [entry for part in re.split(";|//", text) if (entry := part.strip()) not in ("", "-", "NA")]


def merge_note(rows: int, edges: int) -> list[str]:
    """Says how many edges the kept rows became, if that is another number."""
    why = "rows of one pair are merged" if edges < rows else "a row may name several miRNAs"
    return [] if rows == edges else [f"The {rows:,} rows give {edges:,} distinct pairs: {why}."]
