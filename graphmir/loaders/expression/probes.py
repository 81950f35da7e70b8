"""An array's probes to the molecules that they measure, by a GEO platform table or any two columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from graphmir.loaders.expression.expression import Expression
from graphmir.loaders.table import is_missing, read_table
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT, among

COLUMNS = {
    "probe": ("id", "id ref", "probe id", "probe set id", "probeset id", "probe name"),
    "mirna": ("mirna id", "mirna id list"),
    "gene": (
        *("gene symbol", "symbol", "ilmn gene", "gene assignment", "gene", "hgnc symbol", "gene name"),
        *("entrez gene id", "entrez id", "gene id", "ensembl id", "name"),
    ),
}
_PROBE = r".*_at|ILMN_\d+|A_\d+_P\d+|TC\d+\.hg\.\d"


@dataclass(frozen=True, eq=False)
class ProbeMap:
    """`names` has the columns `mirna` and `gene`, indexed by probe. Several names are joined by ` /// `."""

    path: Path
    names: pd.DataFrame


def read_probes(path: Path) -> ProbeMap:
    """Read a platform's table. A probe on several rows measures all of their molecules."""
    table = read_table(path, COLUMNS, ["probe", "gene|mirna"], guess=_two_columns)
    cells = table.cells.dropna(subset="probe").set_index("probe")
    cells = cells.apply(lambda names: names.mask(is_missing(names) | (names == "---")))
    if table.found.get("gene") == "gene_assignment":
        cells["gene"] = cells["gene"].map(_assigned, na_action="ignore").astype(TEXT)
    cells["mirna"] = cells["mirna"].fillna(cells["gene"])
    repeated = cells.index.duplicated(keep=False)
    joined = (
        cells[repeated].groupby("probe").agg(lambda names: " /// ".join(sorted(set(names.dropna()))) or None)
    )
    return ProbeMap(path, pd.concat([cells[~repeated], joined.astype(TEXT)]))


def through_probes(
    expression: Expression, role: str, maps: Sequence[ProbeMap], *, from_geo: bool
) -> Expression:
    """Name the rows by the map that has most of them. Probe ids are never taken for names or Entrez ids."""
    typed = expression.features["typed"]
    best = max(maps, key=lambda probes: among(typed, probes.names.index).sum(), default=None)
    if best is None or among(typed, best.names.index).mean() < 0.5:
        if typed.str.fullmatch(_PROBE + (r"|\d+" if from_geo else "")).mean() > 0.5:
            cause = f", and most are not in {best.path.name}" if best else ""
            raise InputError(
                f"{expression.name}: its rows are an array's probes, such as {typed[0]!r}{cause}. "
                "Give --probes the platform's table (GEO's GPL file), or two columns: probe and name."
            )
        return expression
    names = best.names["mirna" if role == "mirna" else "gene"].reindex(typed).reset_index(drop=True)
    if role == "mirna":
        names = names.str.replace(r"\s*//+\s*", "/", regex=True)
    features = expression.features.assign(typed=names.fillna(typed))
    named = replace(
        expression,
        features=features,
        notes=[*expression.notes, f"{expression.name}: probes named by {best.path.name}."],
    )
    return named.without(names.isna().to_numpy(), "a probe that the map does not name")


def _two_columns(rows: list[list[str]]) -> dict[str, int] | None:
    return {"probe": 0, "gene": 1} if len(rows[0]) == 2 else None


def _assigned(cell: str) -> str | None:
    """Affymetrix writes `transcript // symbol // title // ...`, with `///` between transcripts."""
    fields = (re.split(r"\s*//\s*", transcript) for transcript in cell.split("///"))
    return " /// ".join(sorted({parts[1] for parts in fields if len(parts) > 1} - {"---"})) or None
