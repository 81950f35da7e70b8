"""A whole study from one file."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from graphmir.model.errors import AnalysisError, InputError
from graphmir.model.progress import log
from graphmir.model.text_table import write_table
from graphmir.workflows.session import Session, file_stem
from graphmir.workflows.study_file import Step, read_study

_LOADS = ("load", "load_cohort", "load_networks")
_ANALYSES = (
    "predict",
    "explain",
    "evaluate",
    "quality",
    "networks",
    "sample",
    "reference",
    "enrich",
    "biomarkers",
    "compare",
    "candidates",
    "outcomes",
)


class _Workflows(Mapping[str, Callable[..., Any]]):
    """The workflows that a study may call, imported when it does."""

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in (*_LOADS, *_ANALYSES):
            raise KeyError(name)
        return getattr(import_module(f"graphmir.workflows.{'load' if name in _LOADS else name}"), name)

    def __iter__(self) -> Iterator[str]:
        return iter((*_LOADS, *_ANALYSES))

    def __len__(self) -> int:
        return len(_LOADS) + len(_ANALYSES)


def run(session: Session, study: str | Path) -> Path:
    """Load and analyse what the study file lists, and return the path of the report.

    Each analysis's table goes beside it in the session's results folder, as TSV.
    """
    from graphmir.workflows.report import report

    workflows = _Workflows()
    steps = read_study(Path(study), workflows)
    session.results.mkdir(parents=True, exist_ok=True)
    stems: Counter[str] = Counter()
    for number, step in enumerate(steps, 1):
        log.info("[%d/%d] %s", number, len(steps), _title(step))
        try:
            table = workflows[step.name](session, *step.arguments, **step.settings)
        except (InputError, AnalysisError) as error:
            raise type(error)(f"{step.place}: {error}") from error
        if step.name not in _LOADS:
            stem = file_stem(_title(step))
            stems[stem] += 1
            _write(table, session.results / f"{stem}{f'_{stems[stem]}' if stems[stem] > 1 else ''}.tsv")
    return report(session, session.results / "report.html")


def _title(step: Step) -> str:
    if step.name in _LOADS:
        subject = step.arguments[:1] or [step.settings.get("name")]
    else:
        subject = [step.settings.get("cohort")]
    return " ".join(str(word) for word in (step.name.replace("_", " "), *subject) if word)


def _write(table: pd.DataFrame, file: Path) -> None:
    with file.open("w", encoding="utf-8", newline="") as stream:
        write_table(table, stream)
