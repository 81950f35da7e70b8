"""The descriptors of one or more MeSH files, merged into diseases and their tree."""

from collections.abc import Mapping

import pandas as pd

from graphmir.loaders.names.match import fold
from graphmir.model.dataset import Dataset


def mesh_nodes(tables: list[pd.DataFrame]) -> Dataset:
    """A disease takes its place from one file: one with ids before a tree file, and then the largest.

    Tree numbers move between releases, so mixing two files' would make a tree that neither has.
    """
    files = [rows for table in tables for _, rows in table.groupby("file")]
    files.sort(key=lambda rows: (rows["mesh_id"].isna().all(), -len(rows), sorted(rows["name"].tolist())))
    kept: list[pd.DataFrame] = []
    owners: list[dict[str, str]] = []
    for rows in files:
        headings = _earlier_headings(rows, kept)
        kept.append(rows[headings.isna()])
        named = zip(headings.fillna(rows["name"]).tolist(), rows["tree_numbers"].tolist(), strict=True)
        owners.append({number: name for name, numbers in named for number in numbers})
    if not kept:
        return Dataset()
    anywhere = {number: name for own in reversed(owners) for number, name in own.items()}
    links = set()
    for rows, own in zip(kept, owners, strict=True):
        tree = anywhere | own
        for name, numbers in zip(rows["name"].tolist(), rows["tree_numbers"].tolist(), strict=True):
            links |= {
                (name, parent) for number in numbers if (parent := _above(number, tree)) not in (None, name)
            }
    return Dataset(
        diseases=pd.concat(kept).drop(columns="file"),
        is_a=pd.DataFrame(list(links), columns=["child", "parent"]),
    )


def _earlier_headings(rows: pd.DataFrame, earlier: list[pd.DataFrame]) -> pd.Series:
    """What the better files call each descriptor of `rows`, if they have it by id, heading or entry term."""
    by_name: dict[str, str] = {}
    for table in earlier:
        for name, terms in zip(table["name"].tolist(), table["synonyms"].tolist(), strict=True):
            by_name.update((fold(term), name) for term in terms)
    for table in earlier:
        for name, mesh_id in zip(table["name"].tolist(), table["mesh_id"].tolist(), strict=True):
            by_name[fold(name)] = name
            if isinstance(mesh_id, str):
                by_name[mesh_id] = name
    descriptors = zip(rows["name"].tolist(), rows["mesh_id"].tolist(), strict=True)
    found = [by_name.get(mesh_id) or by_name.get(fold(name)) for name, mesh_id in descriptors]
    return pd.Series(found, index=rows.index, dtype=rows["name"].dtype)


def _above(number: str, tree: Mapping[str, str]) -> str | None:
    while number := number.rpartition(".")[0]:
        if number in tree:
            return tree[number]
    return None
