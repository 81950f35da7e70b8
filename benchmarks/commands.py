"""Whole commands, as a user waits for them. One unit is the time of `python -c "import neo4j"`."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.harness import Row, seconds

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "9ba944b"
# Each command, and the most units that it should take.
_LOOKUPS = {
    ("query", "RETURN 1"): 1.5,
    ("predict", "--disease", "lung cancer"): 1.5,
    ("networks", "BRCA", "--show", "edges"): 2,
    ("explore", "miR-21"): 2,
    ("report",): 3,
}


def on_the_full_graph(workspace: Path) -> Iterator[Row]:
    """With the server running, and the predictions and BRCA's networks stored."""

    def graphmir(*arguments: str | Path) -> None:
        _python("-m", "graphmir", "--workspace", workspace, *arguments)

    pandas = seconds(partial(_python, "-c", "import pandas"), 5)
    yield Row("`graphmir --help`", "`import pandas`", seconds(partial(graphmir, "--help"), 5), pandas, 3)
    for arguments, units in _LOOKUPS.items():
        yield in_units(f"`graphmir {' '.join(arguments)}`", partial(graphmir, *arguments), units)

    numbers = count()

    def load_one_row() -> None:
        file = workspace / f"row{next(numbers)}.tsv"
        file.write_text("mirna\tgene\nhsa-miR-21-5p\tPTEN\n")
        graphmir("load", "targets", file)

    yield in_units("`graphmir load targets` of one row", load_one_row, 3)


def in_units(job: str, work: Callable[[], object], most: float) -> Row:
    """The work and the unit take turns, since a machine's speed drifts."""
    unit = partial(_python, "-c", "import neo4j")
    ours, theirs = zip(*((seconds(work, 1), seconds(unit, 1)) for _ in range(5)), strict=True)
    return Row(job, "`import neo4j`", min(ours), min(theirs), 1 / most)


def measure(data: Path, scratch: Path) -> Iterator[Row]:
    """The first release's study, by that release and by this one. Each has compiled its kernels before."""
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(scratch / "released")
    numbers = count()

    def run_study(code: Path) -> float:
        settings = {"PYTHONPATH": str(code), "GRAPHMIR_DATA": str(data)}
        workspace = scratch / f"workspace{next(numbers)}"
        graphmir = partial(_python, "-P", "-m", "graphmir", "--workspace", workspace, **settings)
        try:
            return seconds(partial(graphmir, "run", scratch / "released/examples/papers.toml"), repeats=1)
        finally:
            graphmir("db", "stop")

    theirs, ours = (min(run_study(code), run_study(code)) for code in (scratch / "released", ROOT))
    yield Row("`graphmir run` of both papers, into an empty workspace", "graphmir 0.1.0", ours, theirs, 2)


def _python(*arguments: str | Path, **variables: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=os.environ | variables)
