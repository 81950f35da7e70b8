"""Loads and pulls through Neo4j: 380,000 target edges, and a cohort of 755 tumours."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import graphmir
from graphmir.workflows.workspace import Workspace

_MIRNAS, _GENES = 2_600, 20_530


def _workspace(scratch: Path) -> Workspace:
    workspace = graphmir.open(scratch, figures=False)
    workspace.status()
    return workspace


def _mirnas(numbers: np.ndarray) -> pd.Series:
    return "hsa-miR-" + pd.Series(90_000 + numbers).astype("str") + "-5p"


def _genes(numbers: np.ndarray) -> pd.Series:
    return "GENE" + pd.Series(numbers).astype("str")


def random_targets(edges: int) -> pd.DataFrame:
    cells = np.random.default_rng(0).choice(_MIRNAS * _GENES, edges, replace=False)
    return pd.DataFrame({"miRNA": _mirnas(cells // _GENES), "Target": _genes(cells % _GENES)})


def _load_targets(factor: int, scratch: Path) -> Callable[[], object]:
    file = scratch / "targets.csv"
    random_targets(380_000 * factor).to_csv(file, index=False)
    workspace = _workspace(scratch)
    return lambda: (workspace.load("targets", file), workspace.table("targets", ["mirna", "mature", "gene"]))


def _load_cohort(factor: int, scratch: Path) -> Callable[[], object]:
    random = np.random.default_rng(0)
    tissues = ["normal"] * 87 + ["tumour"] * 755 * factor
    sheet = pd.DataFrame({"sample": [f"S{number}" for number in range(len(tissues))], "tissue": tissues})
    files = {"mirna": scratch / "mirna.csv", "mrna": scratch / "mrna.csv"}
    for file, names in zip(
        files.values(), (_mirnas(np.arange(1_071)), _genes(np.arange(_GENES))), strict=True
    ):
        columns = {
            sample: random.normal(8, 1, len(names)).round(2).astype("f4") for sample in sheet["sample"]
        }
        pyarrow.csv.write_csv(pa.table({"id": names, **columns}), file)
    workspace = _workspace(scratch)
    return lambda: (workspace.load_cohort("LARGE", samples=sheet, **files), workspace.cohort("LARGE"))


JOBS = {
    "Load 380,000 target edges and pull them back": _load_targets,
    "Load 21,601 molecules in 755 tumours and 87 normals, and pull them back": _load_cohort,
}
