"""The report: what was found, then each analysis, what was loaded, and the methods."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd
from PIL import Image

from graphmir.model.results import Picture, Run, RunRecord
from graphmir.model.source import SourceRecord
from graphmir.report.pages.methods import methods_paragraph
from graphmir.report.pages.render import render
from graphmir.report.pages.tables import Table, page_table
from graphmir.report.pages.wording import TOPICS, Topic

# Twice the width at which a figure is usually shown, so that it stays sharp and the page can be mailed.
_WIDEST_PICTURE = 1500


@dataclass(frozen=True)
class Figure:
    caption: str
    address: str
    width: int
    height: int


@dataclass(frozen=True)
class Section:
    """One run as the page shows it. `subject` is what it ran on."""

    record: RunRecord
    topic: Topic
    subject: str
    figures: list[Figure]
    tables: list[Table]


def section(run: Run, record: RunRecord, identifiers: dict[str, str]) -> Section:
    """Keep of `run` only what the page shows, so that runs need not all be in memory at once."""
    command, _, subject = run.name.partition(":")
    return Section(
        record,
        TOPICS.get(command, Topic(command.capitalize(), "", "")),
        subject,
        [_figure(picture) for picture in run.pictures],
        [
            page_table(name.replace("_", " ").capitalize(), table, identifiers)
            for name, table in run.tables.items()
        ],
    )


def study_page(
    sections: Sequence[Section],
    sources: Sequence[SourceRecord],
    cohorts: Sequence[str],
    data: Sequence[Table],
) -> str:
    """The whole page. `data` are further tables on what was loaded."""
    chapters: dict[Topic, list[Section]] = {topic: [] for topic in TOPICS.values()}
    for item in sections:
        chapters.setdefault(item.topic, []).append(item)
    loaded = pd.DataFrame(
        [
            (s.name, s.kind, s.rows_read, s.rows_kept, s.rows_skipped, s.files[:5], s.checksum[:12])
            for s in sources
        ],
        columns=["source", "kind", "rows read", "kept", "skipped", "files", "SHA-256 begins"],
    )
    return render(
        "report.html",
        chapters={topic: found for topic, found in chapters.items() if found},
        cohorts=cohorts,
        sources=sources,
        data=[page_table("Sources", loaded, {}), *(table for table in data if table.total)],
        methods=methods_paragraph(sources, [item.record for item in sections]),
        today=date.today(),
    )


def _figure(picture: Picture) -> Figure:
    image = Image.open(io.BytesIO(picture.png)).convert("RGB")
    width, height = image.size
    image.thumbnail((_WIDEST_PICTURE, 2 * _WIDEST_PICTURE))
    packed = io.BytesIO()
    image.save(packed, "WEBP", quality=75, method=2)
    address = "data:image/webp;base64," + base64.b64encode(packed.getvalue()).decode()
    return Figure(picture.caption, address, width // 2, height // 2)
