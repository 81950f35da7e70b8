"""`interpret`: its pathway test against a loop over sets, and the command against importing the driver."""

import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.commands import in_units
from benchmarks.harness import Row, seconds
from graphmir.analytics.lists.matched_lists import DRAWS
from graphmir.analytics.lists.relatives import unrelated_groups
from graphmir.analytics.lists.set_tests import SetTest
from graphmir.workflows.lists.knowledge import Knowledge
from graphmir.workflows.workspace import Workspace

_LOOPED_DRAWS = 500
_TARGETS = (
    "mirtarbase7_human.tsv.gz",
    "miRTarBase_SE_WR.csv.gz",
    "mirna_lncrna_gdcrnatools.tsv.gz",
    "targetscan7_human_conserved_summary_counts.tsv.gz",
)


def load_knowledge(workspace: Workspace, data: Path) -> None:
    """Every kind of real source that a list is set against."""
    workspace.load("mirbase", *(data / "mirbase").iterdir())
    workspace.load("mesh", data / "mesh/desc2024_rebuilt.xml.gz")
    workspace.load("genes", data / "genes/ensembl_symbol_biotype.tsv.gz")
    workspace.load("associations", data / "associations/hmdd_v3.2_alldata.xlsx")
    workspace.load("targets", *(data / "targets" / name for name in _TARGETS))
    workspace.load("genesets", data / "genesets/ReactomePathways.gmt.gz")
    workspace.load("tfs", *(data / "regulation").glob("transmir*"))
    workspace.load("drugs", data / "regulation/SM2miR3_2015.txt.gz")
    workspace.load("mirnasets", data / "regulation/mirna_process.txt")
    workspace.load("orthologs", data / "mouse/orthologs_mgi.tsv.gz")


def expressed(knowledge: Knowledge, data: Path) -> pd.Index:
    """The mature forms that BRCA72 expresses."""
    names = pd.read_csv(data / "expected/brca72_tmm_limma.tsv", sep="\t").iloc[:, 0]
    return knowledge.forms.index.intersection(names)


def sets_of(table: pd.DataFrame, key: str, member: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for name, one in zip(table[key].tolist(), table[member].tolist(), strict=True):
        found.setdefault(name, set()).add(one)
    return found


def looped_test(knowledge: Knowledge, test: SetTest, chosen: pd.Index, draws: int) -> Counter[str]:
    """The same draws and statistic, with each list's targets counted in each pathway's set of genes."""
    scores, forms = test.scores, test.scores.forms.tolist()
    targets = sets_of(knowledge.pairs[knowledge.pairs["form"].isin(forms)], "form", "gene")
    genes = sets_of(knowledge.inputs.table("memberships"), "pathway", "gene")
    pathways = [(name, genes[name]) for name in scores.sets["name"]]
    # A score is linear in the overlap. The loop is spared working out its slope and intercept.
    slopes = 1 / np.sqrt(scores.expected + 0.25)
    slope, intercept = slopes.tolist(), (scores.scores - slopes * scores.overlap).tolist()

    def summed(rows: list[int]) -> list[float]:
        own = [(targets[forms[row]], slope[row], intercept[row]) for row in rows]
        return [
            sum(len(hit & members) * scale[at] + shift[at] for hit, scale, shift in own)
            for at, (_, members) in enumerate(pathways)
        ]

    groups, others = unrelated_groups(test.ties, scores.forms.isin(chosen), np.argsort(-scores.matched_on))
    founders = {group[0] for group in groups}
    ranked = sorted([*founders, *others], key=scores.matched_on.__getitem__)
    bands = [ranked[start : start + 25] for start in range(0, len(ranked), 25)]
    observed, reached = summed(sorted(founders)), Counter[str]()
    for _ in range(draws):
        drawn = summed(
            [row for band in bands for row in random.sample(band, len(founders.intersection(band)))]
        )
        reached.update(
            name for (name, _), one, own in zip(pathways, drawn, observed, strict=True) if one >= own
        )
    return reached


def pathway_row(knowledge: Knowledge, background: pd.Index, chosen: pd.Index) -> Row:
    def ours() -> SetTest:
        test = knowledge.test("pathways", background)
        assert test
        test.table({"all": chosen})
        return test

    test = ours()
    setting_up = seconds(lambda: looped_test(knowledge, test, chosen, 0), 1)
    looping = seconds(lambda: looped_test(knowledge, test, chosen, _LOOPED_DRAWS), 1) - setting_up
    baseline = f"A loop over Python sets, scaled up from {_LOOPED_DRAWS} draws"
    return Row("The pathway test of 25 miRNAs", baseline, seconds(ours), looping * DRAWS / _LOOPED_DRAWS, 100)


def command_rows(folder: Path, data: Path, chosen: pd.Index) -> Iterator[Row]:
    """Each run has a new name, so that none reuses a stored result."""

    numbers = count()

    def interpret(*given: str | Path) -> None:
        words = ["interpret", *given, "--name", f"list {next(numbers)}", "--workspace", folder]
        subprocess.run([sys.executable, "-m", "graphmir", *words], check=True, capture_output=True)

    tables = [
        data / "lists/thyroid_GSE63511_edger_mirit.tsv",
        "--genes",
        data / "lists/enrichmir_exampleDEA.tsv",
    ]
    for job, given in {"25 names": [",".join(chosen)], "two tables": tables}.items():
        yield in_units(f"`graphmir interpret`, {job}", partial(interpret, *given), 8)


def list_rows(workspace: Workspace, data: Path) -> Iterator[Row]:
    """On a graph that has `load_knowledge`."""
    knowledge = Knowledge(workspace.inputs())
    background = expressed(knowledge, data)
    chosen = background[np.random.default_rng(0).choice(len(background), 25, replace=False)]
    yield from command_rows(workspace.folder, data, chosen)
    yield pathway_row(knowledge, background, chosen)
