"""The rows of one or more gene tables, merged into one node a symbol."""

import numpy as np
import pandas as pd
import pyarrow as pa

from graphmir.model.dataset import Dataset
from graphmir.model.schema import TEXT, TEXTS, among

# Where two tables give an Ensembl id different symbols, the earlier layout names the gene.
LAYOUTS = ("hgnc", "gtf", "table", "probemap")

KINDS = dict.fromkeys(
    ("protein_coding", "protein-coding", "gene with protein product"), "mrna"
) | dict.fromkeys(
    (
        *("lncRNA", "lincRNA", "RNA, long non-coding", "long_non_coding", "antisense", "antisense_RNA"),
        *("sense_intronic", "sense_overlapping", "processed_transcript", "macro_lncRNA", "non_coding"),
        *("3prime_overlapping_ncRNA", "3prime_overlapping_ncrna", "bidirectional_promoter_lncRNA"),
    ),
    "lncrna",
)


def gene_nodes(tables: list[pd.DataFrame]) -> Dataset:
    """Rows of one symbol are one gene. It shows a coding row's ids first, and has the others as aliases."""
    if not tables:
        return Dataset()
    rows = pd.concat(tables, ignore_index=True)
    rows["kind"] = _looked_up(rows["biotype"], pd.Series(KINDS, dtype=TEXT))
    rows["rank"] = pd.Categorical(rows["layout"], LAYOUTS).codes
    rows = rows.sort_values(["rank", "kind", "ensembl_id"], ascending=[True, False, True], ignore_index=True)
    rows["name"] = _names(rows)
    codes, names = rows["name"].factorize()
    genes = pd.DataFrame({"name": names})
    for column in ("kind", "ensembl_id", "entrez_id", "biotype"):
        stated = np.flatnonzero(rows[column].notna())[::-1]
        first = np.full(len(names), -1)
        first[codes[stated]] = stated
        genes[column] = rows[column].array.take(first, allow_fill=True)
    return Dataset(genes=genes.assign(aliases=_aliases(rows, genes, codes)))


def _names(rows: pd.DataFrame) -> pd.Series:
    if not rows["ensembl_id"].dropna().duplicated().any():
        return rows["symbol"]
    best = rows.dropna(subset="ensembl_id").drop_duplicates("ensembl_id").set_index("ensembl_id")["symbol"]
    names = _looked_up(rows["ensembl_id"], best).fillna(rows["symbol"])
    return names.mask(rows["layout"] == "hgnc", rows["symbol"])


def _aliases(rows: pd.DataFrame, genes: pd.DataFrame, codes: np.ndarray) -> pd.Series:
    """Each gene's other ids and symbols. A previous symbol outranks another gene's informal synonym."""
    shown = {"symbol": "name", "ensembl_id": "ensembl_id", "entrez_id": "entrez_id"}
    others = [rows[own][rows[own] != genes[column].array.take(codes)] for own, column in shown.items()]
    previous, synonyms = (
        rows[column].dropna().str.split("|").explode() for column in ("previous", "synonyms")
    )
    aliases = pd.concat([*others, previous, synonyms[~among(synonyms, previous)]]).dropna().astype(TEXT)
    pairs = pd.DataFrame({"gene": codes[aliases.index], "alias": aliases.array})
    pairs = pairs.drop_duplicates().sort_values(["gene", "alias"])
    offsets = np.searchsorted(pairs["gene"], np.arange(len(genes) + 1)).astype(np.int32)
    return pd.Series(
        pa.ListArray.from_arrays(offsets, pa.array(pairs["alias"].tolist(), pa.string())), dtype=TEXTS
    )


def _looked_up(keys: pd.Series, values: pd.Series) -> pd.Series:
    return pd.Series(values.array.take(values.index.get_indexer(keys), allow_fill=True), index=keys.index)
