"""A whole study from one file."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from graphmir.model.errors import AnalysisError, InputError
from graphmir.model.progress import log
from graphmir.workflows.biomarkers import biomarkers
from graphmir.workflows.candidates import candidates
from graphmir.workflows.compare import compare
from graphmir.workflows.enrich import enrich
from graphmir.workflows.evaluate import evaluate
from graphmir.workflows.explain import explain
from graphmir.workflows.load import load, load_cohort, load_networks
from graphmir.workflows.networks import networks, sample
from graphmir.workflows.outcomes import outcomes
from graphmir.workflows.output import save_table
from graphmir.workflows.predict import predict
from graphmir.workflows.quality import quality
from graphmir.workflows.reference import reference
from graphmir.workflows.report import report
from graphmir.workflows.session import Session, file_stem
from graphmir.workflows.study_file import Step, read_study

_WORKFLOWS: dict[str, Callable[..., Any]] = {
    workflow.__name__: workflow
    for workflow in (
        *(load, load_cohort, load_networks),
        *(predict, explain, evaluate),
        *(quality, networks, sample, reference, enrich, biomarkers, compare, candidates, outcomes),
    )
}


def run(session: Session, study: str | Path) -> Path:
    """Load and analyse what the study file lists, and return the path of the report.

    Each analysis's table goes beside it in the session's results folder, as TSV.
    """
    steps = read_study(Path(study), _WORKFLOWS)
    session.results.mkdir(parents=True, exist_ok=True)
    stems: Counter[str] = Counter()
    for number, step in enumerate(steps, 1):
        log.info("[%d/%d] %s", number, len(steps), _title(step))
        try:
            table = _WORKFLOWS[step.name](session, *step.arguments, **step.settings)
        except (InputError, AnalysisError) as error:
            raise type(error)(f"{step.place}: {error}") from error
        if not step.name.startswith("load"):
            stem = file_stem(_title(step))
            stems[stem] += 1
            save_table(table, session.results / f"{stem}{f'_{stems[stem]}' if stems[stem] > 1 else ''}.tsv")
    return report(session, session.results / "report.html")


def _title(step: Step) -> str:
    if step.name.startswith("load"):
        subject = step.arguments[:1] or [step.settings.get("name")]
    else:
        subject = [step.settings.get("cohort")]
    return " ".join(str(word) for word in (step.name.replace("_", " "), *subject) if word)
