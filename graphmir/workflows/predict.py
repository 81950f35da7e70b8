"""Rank the miRNA-disease pairs that no loaded database reports."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphmir.analytics.evaluation.metrics import TOPS
from graphmir.analytics.methods import Method, Scorer, find_method, wbnpmd
from graphmir.analytics.predictions import Predictions, nearest
from graphmir.analytics.problem import Indices, Problem
from graphmir.analytics.similarity import disease_side, mirna_side
from graphmir.model.errors import InputError
from graphmir.model.progress import log, progress
from graphmir.model.results import Run
from graphmir.workflows.inputs import Inputs
from graphmir.workflows.options import command_line, number_to_keep, whole_number
from graphmir.workflows.problems import Names, Paths, Posed, chosen_methods, full_paths, pose, pose_loaded
from graphmir.workflows.session import Session

_SHOWN_A_DISEASE = 5
_MOST_FINDINGS = 5


def predict(
    session: Session,
    *,
    method: str | Scorer = "wbnpmd",
    disease: Names = None,
    mirna: Names = None,
    top: int = 20,
    keep: int | str = 100,
    beta: float | None = None,
    check: Paths = None,
    columns: str | None = None,
    disease_map: str | Path | None = None,
    benchmark: str | Path | None = None,
) -> pd.DataFrame:
    """Score every unknown pair, store the best, and return `disease`, `mirna`, `score` and `rank`.

    `method` is a built-in name, or a function from a `Problem` to miRNAs x diseases. The table has the
    `top` (0: all) pairs of each `disease`, else of each `mirna`, else of the whole grid; `rank` is within
    the disease. The graph gets each disease's `keep` best pairs (or "all") and each miRNA's 20 best as
    `PREDICTED`, and each node's ten nearest as `SIMILAR_TO`, whatever was asked to be shown.

    `check` names other databases' files: the column `confirmed` marks the pairs that they have, and
    is empty for a disease that they lack. `columns` names their columns, and `disease_map` pairs disease
    names here (first column) with theirs (last).
    With `benchmark`, a folder of published matrices is scored instead, and nothing is stored.
    """
    (chosen,) = chosen_methods([method], beta)
    whole_number("top", top, least=0)
    keep = number_to_keep(keep)
    files, maps = full_paths(check), full_paths(disease_map)
    if (columns or maps) and not files:
        raise InputError("--columns and --disease-map describe the file of --check. Give that too.")
    posed = pose(session, benchmark, mirna, disease)
    posed.require_ranked_by(chosen)
    problem, confirmed = posed.problem, None
    if files:
        from graphmir.workflows.outside_pairs import outside_pairs

        confirmed = outside_pairs(session, posed, files, columns, maps)

    with progress(f"Scoring with {chosen.name}"):
        predictions = Predictions(problem, chosen.score(problem))
    shown = predictions.best(posed.rows, posed.columns, top)
    tables = {"predictions": _table(predictions, *shown, chosen)}
    findings = _findings(posed, tables["predictions"], chosen)
    if confirmed is not None:
        covered = confirmed.sum(axis=0) > 0
        marks = pd.Series(confirmed[shown], dtype="boolean")
        tables["predictions"]["confirmed"] = marks.where(covered[shown[1]])
        checked = [column for column in posed.columns or range(len(covered)) if covered[column]]
        tables["confirmed"] = predictions.confirmations(confirmed, checked)
        findings += _confirmation_findings(tables["confirmed"])
        findings += [
            f"{problem.diseases[column]}: the other database has no pair of it with these miRNAs, so nothing "
            "was checked. If it uses another name, give --disease-map FILE."
            for column in posed.columns
            if not covered[column]
        ]
    for sentence in findings[1:]:
        log.info("%s", sentence)
    if posed.inputs is None:
        return tables["predictions"]

    most_studied = np.argsort(-problem.disease_degrees, kind="stable").tolist()
    tables["best_of_each_disease"] = predictions.table(*predictions.best([], most_studied, _SHOWN_A_DISEASE))
    kept = predictions.kept(max(problem.shape) if keep == "all" else int(keep))
    edges = {"predicted": _table(predictions, *kept, chosen).assign(method=chosen.name)}
    # A named node with no pair would widen the kernel, and so move the others' similarities.
    edges |= _similar(problem.seen() if posed.cold else problem)
    parameters: dict[str, Any] = {"method": chosen.name, "keep": keep}
    if chosen.name == "wbnpmd":
        parameters["beta"] = wbnpmd.BETA if beta is None else beta
    named = {"disease": tuple(problem.diseases[posed.columns]), "mirna": tuple(problem.mirnas[posed.rows])}
    outside = {"check": files, "columns": columns, "disease_map": maps}
    command = command_line("predict", **parameters, **named, top=top, **outside)
    posed.finish(session, Run("predict", command, parameters, findings, tables, edges=edges))
    log.info("Stored %s predictions of %s as PREDICTED.", f"{len(edges['predicted']):,}", chosen.name)
    return tables["predictions"]


def disease_ranking(inputs: Inputs, disease: str) -> pd.DataFrame:
    """Every miRNA not known for `disease`, as `mirna`, `score`, `rank` and `method`. Nothing is stored.

    The method is WBNPMD, or `forecast` for a disease with no known miRNA.
    """
    posed = pose_loaded(inputs, disease=disease)
    method = find_method("forecast" if posed.cold else "wbnpmd")
    predictions = Predictions(posed.problem, method.score(posed.problem))
    table = predictions.table(*predictions.best([], posed.columns, 0))
    return table.drop(columns="disease").assign(method=method.name)


def _table(predictions: Predictions, rows: Indices, columns: Indices, method: Method) -> pd.DataFrame:
    table, problem = predictions.table(rows, columns), predictions.problem
    if method.cold_start:
        table["cold"] = (problem.mirna_degrees[rows] == 0) | (problem.disease_degrees[columns] == 0)
    return table


def _similar(problem: Problem) -> dict[str, pd.DataFrame]:
    mirna_measure = "loaded" if problem.given_mirna_similarity else "functional"
    disease_measure = "loaded" if problem.given_disease_similarity else "semantic"
    return {
        "similar_mirnas": nearest(mirna_side(problem), problem.mirnas, mirna_measure),
        "similar_diseases": nearest(disease_side(problem), problem.diseases, disease_measure),
    }


def _findings(posed: Posed, table: pd.DataFrame, method: Method) -> list[str]:
    """What the best pairs are, then what a reader must know about them."""
    problem = posed.problem
    lead = f"From {len(problem.rows):,} known links, {method.name} "
    if table.empty:
        return [lead + "has nothing to rank.", "Every pair that was asked for is already known."]
    if len(posed.columns) == 1:
        best = ", ".join(table["mirna"].head(3))
        lead += f"ranks first for {table['disease'].iloc[0]}: {best}."
    else:
        leaders = table.nlargest(3, "score").itertuples()
        lead += "ranks first: " + "; ".join(f"{row.mirna} in {row.disease}" for row in leaders) + "."
    findings = [lead]
    if posed.cold:
        findings.append(
            f"Cold start: no pair is known for {'; '.join(posed.cold[:_MOST_FINDINGS])}. Those rows are "
            "marked `cold`, and rest on relatives and on what is widely studied."
        )
    return findings + method.cautions(problem) + _similarity_findings(problem)


def _similarity_findings(problem: Problem) -> list[str]:
    loaded = {"miRNAs": problem.given_mirna_similarity, "diseases": problem.given_disease_similarity}
    # The published matrices mark every node as similar to itself, which covers nothing.
    findings = [
        f"The loaded similarity of {nodes} is used in place of the computed one. It covers "
        f"{(given.mask.sum(axis=1) > 1).sum():,} of the {len(given.mask):,}."
        for nodes, given in loaded.items()
        if given
    ]
    if not problem.disease_similarity.mask.any() and not problem.given_disease_similarity:
        findings.append(
            f"None of the {len(problem.diseases):,} diseases is in a loaded MeSH, so there is no semantic "
            "similarity and the scores rest on shared pairs. `graphmir load mesh FILE` adds it."
        )
    return findings


def _confirmation_findings(counts: pd.DataFrame) -> list[str]:
    tops = [f"top{top}" for top in TOPS]
    if len(counts) > _MOST_FINDINGS:
        mean = counts[[*tops, "confirmed", "candidates", "base_rate"]].mean().round(3)
        counts = pd.DataFrame([mean]).assign(disease=f"The mean of {len(counts):,} diseases")
    return [
        f"{row['disease']}: the other database confirms "
        + ", ".join(f"{row[f'top{top}']:.3g} of the top {top}" for top in TOPS)
        + f". The base rate is {row['base_rate']:.0%} ({row['confirmed']:.0f} of {row['candidates']:.0f} "
        "candidates)."
        for row in counts.to_dict("records")
    ]
