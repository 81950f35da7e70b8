"""Mouse orthologues: of genes from MGI's reports or any table of pairs, and of miRNAs from `mature.fa`."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from graphmir.loaders import links
from graphmir.loaders.ledger import Ledger, data_files, holds, source_of
from graphmir.loaders.mirbase import read_sequences
from graphmir.loaders.names import Naming, Vocabulary, dataset_of
from graphmir.loaders.names.counterparts import MOUSE, by_sequence
from graphmir.loaders.names.excel_dates import symbols_behind
from graphmir.loaders.names.mirna_spelling import HUMAN, spell
from graphmir.loaders.names.mirnas import NOT_A_MIRNA, OTHER_SPECIES
from graphmir.loaders.names.naming import counted
from graphmir.loaders.table import Grid, is_missing, read_grid, read_lines, read_table
from graphmir.loaders.table.header import match_header
from graphmir.loaders.table.sheets import file_form
from graphmir.model.dataset import Dataset
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT, among
from graphmir.model.source import Request, Resolved, Source

# BioMart leaves the species out of the columns of the genome that was asked: "Gene name".
_PAIRS = {
    "mouse": ("mouse symbol", "mouse gene name", "mouse gene", "MGI symbol", "mouse miRNA", "mouse"),
    "human": ("human symbol", "human gene name", "human gene", "HGNC symbol", "human miRNA", "human"),
    "own": ("gene name",),
    "ensembl": ("mouse Ensembl gene", "mouse gene stable ID", "gene stable ID"),
    "entrez": ("mouse Entrez gene", "mouse Entrez ID"),
}
# MGI's HOM_ reports have a row a gene. Those with one key are each other's orthologues.
_CLASSES = {
    "key": ("DB class key", "HomoloGene ID"),
    "taxon": ("NCBI taxon ID",),
    "symbol": (),
    "entrez": ("EntrezGene ID",),
}
_KEPT = ["mouse", "human", "ensembl", "entrez", "by"]
_EXPECTED = "It needs a column of mouse names and one of human names; `--columns mouse=2,human=1` names them."
_MOUSE_SYMBOL = re.compile(r"[A-Z](?=.*[a-z])[a-z0-9.-]+|mmu-.+")
_HUMAN_SYMBOL = re.compile(r"[A-Z][A-Z0-9.-]+|hsa-.+")
_NO_ORTHOLOGUE = "no orthologue"


def parse(request: Request) -> Source:
    """One row for each line or sequence. Its `human` may hold several names, with tabs between them.

    A row without a `mouse` is the human side of other rows' pairs.
    """
    return source_of(
        request, [_read(path, request.options.get("columns", "")) for path in data_files(request)]
    )


def resolve(source: Source, vocabulary: Vocabulary) -> Resolved:
    """An edge from each mouse gene or miRNA to each of its human ones. A miRNA's gene gives one of each."""
    rows = Ledger.of_source(source)
    naming = Naming(vocabulary, source, by_row=False)
    if vocabulary.species != HUMAN:
        rows.skip(np.ones(len(rows.kept), bool), "the loaded miRBase is not the human one", "mouse")
    pairs = rows.kept.dropna(subset="mouse")
    pairs = pairs.assign(human=pairs["human"].str.split("\t")).explode("human").astype({"human": TEXT})
    is_mirna = holds(re.compile(r"mmu-|mir-|let-", re.IGNORECASE).match, pairs["mouse"])
    genes = pairs[~is_mirna]
    named = naming.genes(genes["human"])
    rows.skip_unnamed(named[~named.index.isin(named["gene"].dropna().index)], "human")
    genes = genes.assign(gene=named["gene"].array).dropna(subset="gene").rename(columns={"mouse": "ortholog"})
    gene_edges = genes[["ortholog", "gene"]].drop_duplicates()
    mirna_edges = _mirna_edges(pairs, is_mirna, vocabulary, rows)
    humans = dataset_of(
        gene_orthologs=gene_edges.assign(source=source.name),
        mirna_orthologs=mirna_edges.assign(source=source.name),
    )
    mice = Dataset(
        genes=_mouse_genes(genes, vocabulary), mirnas=pd.DataFrame({"name": mirna_edges["ortholog"].unique()})
    )
    note = (
        f"Human orthologues of {counted(gene_edges['ortholog'].nunique(), 'mouse gene')} and "
        f"{counted(len(mice.mirnas), 'mouse miRNA')}."
    )
    return rows.resolved(Dataset.merge([humans, mice]), [note, *naming.notes])


def _mouse_genes(pairs: pd.DataFrame, vocabulary: Vocabulary) -> pd.DataFrame:
    """A symbol that is the same in both species, such as C3, is one node: the human gene's."""
    humans = pd.concat([pairs["gene"], vocabulary.dataset.genes["name"]])
    own = (
        pairs[~among(pairs["ortholog"], humans).to_numpy()].groupby("ortholog")[["ensembl", "entrez"]].first()
    )
    return own.add_suffix("_id").rename_axis("name").reset_index().assign(species=MOUSE)


def _mirna_edges(
    pairs: pd.DataFrame, is_mirna: np.ndarray, vocabulary: Vocabulary, rows: Ledger
) -> pd.DataFrame:
    edges, reasons = [], {}
    could_be = is_mirna | holds(re.compile(r"mir(let)?\d", re.IGNORECASE).match, pairs["mouse"])
    for (row, mouse, human, by), stated in zip(
        pairs.loc[could_be, ["mouse", "human", "by"]].itertuples(), is_mirna[could_be], strict=True
    ):
        own = spell(mouse, MOUSE)
        match = vocabulary.mirnas.match_all([human], HUMAN)[0][0]
        if own and match.node and (stated or match.known):
            arms = (own.mature, match.mature) if stated and (own.arm or own.capital) else (None, None)
            edges.append((own.stem, arms[0], match.node, arms[1], by))
        elif stated:
            reasons[row] = match.reason or NOT_A_MIRNA
    rows.skip_unnamed(pd.DataFrame({"reason": pd.Series(reasons, dtype=TEXT)}), "mouse")
    columns = ["ortholog", "ortholog_mature", "mirna", "mature", "by"]
    return pd.DataFrame(edges, columns=columns, dtype=TEXT).sort_values("by").drop_duplicates(columns[:-1])


def _read(path: Path, columns: str) -> Ledger:
    if file_form(path) == "text" and next(read_lines(path), (0, ""))[1].startswith(">"):
        rows = _from_sequences(path)
    elif _has_classes(grid := read_grid(path)) and not columns:
        rows = _from_classes(grid)
    else:
        rows = _from_pairs(grid, columns)
    cells = rows.kept.reindex(columns=_KEPT).astype(TEXT)
    rows.kept = cells.assign(
        ensembl=cells["ensembl"].str.extract(r"^(ENSMUSG\d{11})", expand=False),
        entrez=cells["entrez"].str.extract(r"^(\d+)$", expand=False),
        by=cells["by"].fillna("table"),
    ).join(rows.kept[["file", "line"]])
    is_date = holds(
        lambda name: symbols_behind(name.upper()) is not None and name[0].isdigit(), cells["mouse"]
    )
    rows.skip(is_date, "a spreadsheet turned the gene into a date", "mouse")
    return rows


def _from_pairs(grid: Grid, columns: str) -> Ledger:
    table = read_table(grid, _PAIRS, ["mouse|own", "human|own", "mouse|human"], columns, guess=_guess)
    rows = Ledger.of_table(table)
    for species, other in (("mouse", "human"), ("human", "mouse")):
        if species not in table.found:
            rows.kept[species] = rows.kept["own"]
        rows.skip(is_missing(rows.kept[species], also=["-"]), _NO_ORTHOLOGUE, other)
    mice, humans = (
        holds(_MOUSE_SYMBOL.fullmatch, rows.kept[species]).sum() for species in ("mouse", "human")
    )
    if humans > max(mice, len(rows.kept) / 2):
        raise InputError(
            f"{grid.path.name}: the mouse's names stand where the human ones should. {_EXPECTED}"
        )
    return rows


def _guess(head: list[list[str]]) -> dict[str, int]:
    """MGI's HMD_HumanPhenotype.rpt has no header. Human symbols are in capitals, and the mouse's are not."""
    mice, humans = (links.columns_where(head, symbol.fullmatch) for symbol in (_MOUSE_SYMBOL, _HUMAN_SYMBOL))
    if not (mice and humans):
        return {}
    alike = sum(
        row[mice[0]].upper().removeprefix("MMU") == row[humans[0]].upper().removeprefix("HSA") for row in head
    )
    return {"mouse": mice[0], "human": humans[0]} if alike > len(head) / 4 else {}


def _has_classes(grid: Grid) -> bool:
    return any({"key", "taxon", "symbol"} <= match_header(row, _CLASSES, {}).keys() for row in grid.head())


def _from_classes(grid: Grid) -> Ledger:
    """Each mouse row gets the human symbols of its class."""
    rows = Ledger.of_table(read_table(grid, _CLASSES, ["key", "taxon", "symbol"]))
    rows.reject(rows.kept[["key", "symbol"]].isna().any(axis=1), "no class or no symbol", "symbol")
    rows.refuse_if_mostly_rejected(_EXPECTED)
    rows.skip(~rows.kept["taxon"].isin(["9606", "10090"]), OTHER_SPECIES, "taxon")
    rows.skip(rows.kept.groupby("key")["taxon"].transform("nunique") < 2, _NO_ORTHOLOGUE, "symbol")
    cells = rows.kept
    is_human = cells["taxon"] == "9606"
    humans = (cells["symbol"] + "\t")[is_human].groupby(cells["key"]).sum().str.rstrip()
    rows.kept = cells.assign(mouse=cells["symbol"].mask(is_human), human=cells["key"].map(humans))
    return rows


def _from_sequences(path: Path) -> Ledger:
    entries = read_sequences(path)
    mice, humans = (
        {
            entry.name: entry.sequence
            for entry in entries
            if entry.sequence and entry.name.startswith(f"{species}-")
        }
        for species in (MOUSE, HUMAN)
    )
    if not (mice and humans):
        raise InputError(f"{path.name}: it lacks mouse or human sequences. Give miRBase's whole mature.fa.")
    pairs = pd.DataFrame(by_sequence(mice, humans), index=["human", "by"]).T
    cells = pd.DataFrame({"name": [entry.name for entry in entries]}, [entry.line for entry in entries])
    cells = cells.join(pairs, on="name").assign(mouse=cells["name"].where(cells["name"].isin(mice)))
    rows = Ledger.of_cells(path, cells.astype(TEXT))
    rows.skip(~rows.kept["name"].isin([*mice, *humans]), OTHER_SPECIES, "name")
    rows.skip(rows.kept["human"].isna() & ~rows.kept["name"].isin(pairs["human"]), _NO_ORTHOLOGUE, "name")
    return rows
