"""The analyses that follow from a cohort and its networks."""

import shlex
from typing import TYPE_CHECKING, Any

import click

from graphmir.cli.app import command, hint

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphmir.workflows.session import Session


@command("graphmir quality BRCA", figures=True)
@click.argument("cohort")
def quality(session: "Session", **options: Any) -> "DataFrame":
    """Draw a cohort's principal components, and name outliers and likely label swaps."""
    from graphmir.workflows.quality import quality

    table = quality(session, **options)
    hint(f"graphmir networks {shlex.quote(options['cohort'])}")
    return table
