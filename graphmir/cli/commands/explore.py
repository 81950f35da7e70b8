"""Pages and files for people to look at."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphmir.cli.app import NEW_FILE, command, hint

if TYPE_CHECKING:
    from graphmir.workflows.session import Session


@command("graphmir report --out report.html", table=False)
@click.option("--out", type=NEW_FILE, help="[default: report.html in the workspace's results folder]")
def report(session: "Session", out: Path | None) -> None:
    """Write one self-contained page of what was loaded and found."""
    from graphmir.workflows.report import report

    click.echo(report(session, out))
    hint("open the page in a browser, or mail it as it is")
