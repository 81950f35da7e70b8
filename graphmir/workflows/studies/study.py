"""A whole study from one file."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from graphmir.model.errors import AnalysisError, InputError
from graphmir.model.progress import log, progress
from graphmir.model.store import Store
from graphmir.workflows.core.output import file_stem, save_table
from graphmir.workflows.core.session import Session
from graphmir.workflows.exploring.report import write_report
from graphmir.workflows.studies.first_loads import loading_together
from graphmir.workflows.studies.study_file import Step, Workflows, read_study
from graphmir.workflows.studies.study_outputs import Outputs


def run(session: Session, study: str | Path) -> Path:
    """Load and analyse what the study file lists, and return the path of the report.

    Each analysis's table goes beside it in the session's results folder, as TSV. The tables and figures
    that an earlier study left there are removed, unless they were changed since.
    """
    from graphmir.workflows.workspace import ANALYSES, Workspace

    loads = [name for name in vars(Workspace) if name.startswith("load")]
    workflows = {name: getattr(Workspace, name) for name in (*loads, *ANALYSES)}
    plan = read_study(Path(study).expanduser(), workflows)
    session.results.mkdir(parents=True, exist_ok=True)
    under_way = _UnderWay(workflows, Outputs(session.results), len(plan.steps), list(plan.missing))
    with loading_together(session) as loading:
        for step in (step for step in plan.steps if step.is_load):
            under_way.take(step, loading)
    for step in (step for step in plan.steps if not step.is_load):
        under_way.take(step, session)
    left_out = under_way.left_out
    report = write_report(session, session.results / "report.html", left_out)
    under_way.outputs.remove_earlier()
    if left_out:
        log.warning("Left out of this study:\n%s", "\n".join(f"  {sentence}" for sentence in left_out))
    return report


@dataclass
class _UnderWay:
    """A study of `total` steps. `left_out` says what it has had to do without."""

    workflows: Workflows
    outputs: Outputs
    total: int
    left_out: list[str]
    stems: Counter[str] = field(default_factory=Counter)

    def take(self, step: Step, session: Session) -> None:
        stem = file_stem(step.title)
        self.stems[stem] += 1
        stem += f"_{self.stems[stem]}" if self.stems[stem] > 1 else ""
        number = self.stems.total()
        log.info("[%d/%d] %s", number, self.total, step.title)
        before = _state(session.store)
        try:
            with progress(f"Step {number} of {self.total}: {step.title}"):
                table = self.workflows[step.name](session, *step.arguments, **step.settings)
        except (InputError, AnalysisError) as error:
            self.outputs.note(stem, [], reused=False)
            if not step.optional:
                raise type(error)(f"{step.place}: {error}") from error
            self.left_out.append(f"Skipped {step.title}: {error}")
            log.info("%s", self.left_out[-1])
            return
        tables = [] if step.is_load else [session.results / f"{stem}.tsv"]
        for file in tables:
            save_table(table, file)
        self.outputs.note(stem, tables, reused=_state(session.store) == before)


def _state(store: Store) -> object:
    """Equal before and after a step that stored nothing new."""
    return store.revision(), {name: record.time for name, record in store.runs().items()}
