"""Compare prediction methods on pairs that they were not shown."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphmir.analytics.evaluation import splits as protocols
from graphmir.analytics.evaluation.comparison import Comparison, Contender, compare
from graphmir.analytics.evaluation.fitting import BETAS, method_scores, sweep_scores
from graphmir.analytics.evaluation.splits import Split
from graphmir.analytics.evaluation.wording import TITLES, beta_findings, findings
from graphmir.analytics.methods import Method, Scorer
from graphmir.model.errors import InputError
from graphmir.model.progress import log
from graphmir.model.results import Picture, Run
from graphmir.workflows.fold_files import outside_scores, scores_file, write_folds
from graphmir.workflows.options import command_line, listed, one_of, whole_number
from graphmir.workflows.outside_pairs import outside_pairs
from graphmir.workflows.problems import Paths, chosen_methods, full_paths, pose
from graphmir.workflows.session import Session

PROTOCOLS = ("loo", "kfold", "time", "release", "cold")
TABLES = ("methods", "differences", "splits")

_REPEATS = {"kfold": 10, "cold": 1}
_MOST = 10_000


def evaluate(
    session: Session,
    *,
    protocol: str | None = None,
    method: str | Scorer | Sequence[str | Scorer] | None = None,
    beta: float | None = None,
    beta_sweep: bool = False,
    folds: int | None = None,
    repeats: int | None = None,
    seed: int = 0,
    bootstrap: int = 1000,
    against: Paths = None,
    columns: str | None = None,
    disease_map: str | Path | None = None,
    save_folds: str | Path | None = None,
    scores: Paths = None,
    show: str = "methods",
    benchmark: str | Path | None = None,
) -> pd.DataFrame:
    """Rank held-out pairs against all unknown pairs with each `method`, and with popularity.

    `protocol` is "loo", "kfold", "time", "release" (the pairs of the files `against`, read with `columns`
    and `disease_map` as in `predict`) or "cold". It defaults to "release" with `against`, to "loo" for a
    sweep, to "time" where the pairs cite papers, and else to "kfold". A method is a built-in name
    (default: wbnpmd) or a function from a `Problem` to miRNAs x diseases.

    The table has `auroc`, `aupr`, `map` and the mean hits in each disease's top 10, 20 and 50, with the SD
    over `repeats` and 95% intervals from `bootstrap` resamples of the diseases. `show` may ask for the
    "differences" between methods, or for each of the "splits". `beta_sweep` compares WBNPMD's betas.
    `save_folds` writes the splits to a folder, and `scores` names folders of other programs' results for
    them. With `benchmark`, a folder of published matrices is used, and nothing is stored.
    """
    files, maps, folders = map(full_paths, (against, disease_map, scores))
    protocol = protocol or ("release" if files else "loo" if beta_sweep else None)
    _check(protocol, show, bool(files), bool(columns or maps), folds is not None or repeats is not None)
    if beta_sweep and (beta is not None or folders or set(listed(method)) - {"wbnpmd", "popularity"}):
        raise InputError("--beta-sweep compares wbnpmd with itself. Leave out --beta, --method and --scores.")
    methods = chosen_methods([*(listed(method) or ["wbnpmd"]), "popularity"], beta)
    whole_number("seed", seed, least=0)
    draws = 0 if beta_sweep else _count("bootstrap", bootstrap, 0)

    posed = pose(session, benchmark)
    problem = posed.problem
    protocol = protocol or ("time" if protocols.is_dated(problem) else "kfold")
    parameters: dict[str, Any] = {"protocol": protocol, "seed": seed, "bootstrap": draws, "beta": beta}
    if protocol in _REPEATS:
        folds = _count("folds", protocols.FOLDS if folds is None else folds, 2)
        repeats = _count("repeats", _REPEATS[protocol] if repeats is None else repeats, 1)
        parameters |= {"folds": folds, "repeats": repeats}
        splits = (protocols.kfold if protocol == "kfold" else protocols.cold)(problem, folds, repeats, seed)
    elif protocol == "release":
        splits = [
            protocols.release(problem, *np.nonzero(outside_pairs(session, posed, files, columns, maps)))
        ]
    else:
        splits = [protocols.leave_one_out(problem) if protocol == "loo" else protocols.time(problem)]
    if save_folds:
        write_folds(splits, Path(save_folds).expanduser())

    comparison = compare(_contenders(methods, folders, splits, beta_sweep), splits, draws, seed)
    if beta_sweep:
        summary = comparison.summary.assign(
            method=["wbnpmd"] * len(BETAS) + ["popularity"], beta=[*BETAS, None]
        )
        comparison = replace(comparison, summary=summary)
    sentences = (beta_findings if beta_sweep else findings)(protocol, splits, comparison)
    for sentence in sentences:
        log.info("%s", sentence)

    parameters |= {"method": tuple(one.name for one in methods), "beta_sweep": beta_sweep}
    outside = {"against": files, "columns": columns, "disease_map": maps, "scores": folders}
    command = command_line("evaluate", **parameters, **outside)
    tables = dict(zip(TABLES, (comparison.summary, comparison.differences, comparison.splits), strict=True))
    stored = {show: tables[show]} | ({} if beta_sweep else tables)
    name = f"evaluate:{protocol}" + (":beta" if beta_sweep else "")
    pictures = [_picture(protocol, comparison, beta_sweep)] if session.figures else []
    given = {option: value for option, value in parameters.items() if value is not None}
    given["method"] = list(given["method"])
    posed.finish(session, Run(name, command, given, sentences, stored, pictures))
    return tables[show]


def _check(protocol: str | None, show: str, files: bool, describes_files: bool, folded: bool) -> None:
    if protocol is not None:
        one_of("protocol", protocol, PROTOCOLS)
    one_of("show", show, TABLES)
    if (protocol == "release") != files or (describes_files and not files):
        raise InputError(
            "--protocol release tests on the later pairs in --against FILE, and no other protocol takes "
            "--against, --columns or --disease-map."
        )
    if folded and protocol not in _REPEATS:
        raise InputError("--folds and --repeats need `--protocol kfold` or `--protocol cold`.")


def _count(option: str, value: Any, least: int) -> int:
    whole_number(option, value, least=least)
    if value > _MOST:
        raise InputError(f"--{option} can be at most {_MOST:,}, not {value:,}.")
    return int(value)


def _contenders(
    methods: list[Method], folders: Sequence[Path], splits: Sequence[Split], sweep: bool
) -> list[Contender]:
    """The user's own scores first, so that a fault in their files shows before any long fit."""
    for folder in folders:
        for split in splits:
            scores_file(folder, split)
    contenders = [Contender([folder.resolve().name], partial(outside_scores, folder)) for folder in folders]
    contenders += [Contender([method.name], partial(method_scores, method)) for method in methods]
    if sweep:
        baseline = next(one for one in contenders if one.names == ["popularity"])
        return [Contender([f"wbnpmd, beta {beta}" for beta in BETAS], sweep_scores), baseline]
    names = pd.Index([contender.names[0] for contender in contenders])
    if names.has_duplicates:
        raise InputError(
            f"Two methods are named {names[names.duplicated()][0]!r}. Give each function, and each folder "
            "of scores, a name of its own."
        )
    return contenders


def _picture(protocol: str, comparison: Comparison, sweep: bool) -> Picture:
    from graphmir.report.evaluation import beta_curves, ranking_curves

    title = TITLES[protocol]
    if sweep:
        return beta_curves(title, comparison.summary)
    return ranking_curves(title, comparison.summary, comparison.curves)
