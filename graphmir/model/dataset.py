"""The typed tables that the graph holds."""

from collections.abc import Iterable

import pandas as pd

from graphmir.model.cohort import Cohort
from graphmir.model.schema import NODE_TABLES, TABLES


class Dataset:
    """Tables by name, cast and sorted as `model.schema` says, and cohorts. A table not given is empty.

    A dataset made from one source lists in its node tables every node that its links and cohorts name.
    """

    mirnas: pd.DataFrame
    precursors: pd.DataFrame
    matures: pd.DataFrame
    diseases: pd.DataFrame
    genes: pd.DataFrame
    pathways: pd.DataFrame
    is_a: pd.DataFrame
    associations: pd.DataFrame
    targets: pd.DataFrame
    memberships: pd.DataFrame
    similarities: pd.DataFrame

    def __init__(self, cohorts: Iterable[Cohort] = (), **tables: pd.DataFrame) -> None:
        self.cohorts = {cohort.name: cohort for cohort in sorted(cohorts, key=lambda cohort: cohort.name)}
        self.tables = {name: TABLES[name].cast(table) for name, table in tables.items() if len(table)}

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in TABLES:
            raise AttributeError(name)
        return self.tables[name] if name in self.tables else TABLES[name].cast()

    @classmethod
    def merge(cls, parts: Iterable["Dataset"]) -> "Dataset":
        """Join datasets. Where several describe one node, the earliest wins and later ones fill its nulls."""
        parts = list(parts)
        tables = {}
        for name in TABLES:
            if found := [part.tables[name] for part in parts if name in part.tables]:
                joined = pd.concat(found, ignore_index=True)
                tables[name] = _one_row_a_node(joined) if name in NODE_TABLES else joined
        return cls([cohort for part in parts for cohort in part.cohorts.values()], **tables)


def _one_row_a_node(rows: pd.DataFrame) -> pd.DataFrame:
    nodes = rows.drop_duplicates("name").set_index("name")
    for column in nodes.columns[nodes.isna().any()]:
        stated = rows[["name", column]].dropna().drop_duplicates("name")
        nodes[column] = stated.set_index("name")[column]
    return nodes.reset_index()
