"""The report: what was found, then each analysis, what was loaded, and the methods."""

import base64
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd
from PIL import Image

from graphmir.model.results import Picture, Run, RunRecord
from graphmir.model.source import SourceRecord
from graphmir.report.pages.citations import references
from graphmir.report.pages.links import address
from graphmir.report.pages.methods import methods_paragraphs
from graphmir.report.pages.render import render
from graphmir.report.pages.tables import PageTable, page_table
from graphmir.report.pages.wording import TOPICS, WORKING_TABLES, Topic

# Twice the width at which a figure is usually shown, so that it stays sharp and the page can be mailed.
_WIDEST_PICTURE = 1500
# A smaller figure goes in as it is, since packing it anew takes longer than its bytes are worth.
_LARGEST_PNG = 200_000
_MIRNA = re.compile(r"\b([a-z]{3,4}-(?:mi[rR]|let|lin)-[\w-]*\w)")


@dataclass(frozen=True)
class Piece:
    text: str
    is_mirna: bool
    link: str | None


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
    tables: list[PageTable]
    findings: list[list[Piece]]


def section(run: Run, record: RunRecord, identifiers: dict[str, str]) -> Section:
    """Keep of `run` only what the page shows, so that runs need not all be in memory at once."""
    command, subject = record.key
    return Section(
        replace(record, parameters=record.parameters | {"tables": list(run.tables)}),
        TOPICS.get(command, Topic(command.capitalize(), "")),
        subject.replace(",", ", "),
        [_figure(picture) for picture in run.pictures],
        [
            page_table(key, table, identifiers)
            for place, (key, table) in enumerate(run.tables.items())
            if place == 0 or key not in WORKING_TABLES
        ],
        [_marked(finding, identifiers) for finding in record.findings],
    )


def _marked(finding: str, identifiers: dict[str, str]) -> list[Piece]:
    """A sentence in pieces, so that the miRNAs which it names can stand out."""
    pieces = _MIRNA.split(finding)
    return [Piece(text, place % 2 == 1, address(identifiers.get(text))) for place, text in enumerate(pieces)]


def study_page(
    sections: Sequence[Section],
    sources: Sequence[SourceRecord],
    cohorts: Sequence[str],
    data: Sequence[PageTable],
    left_out: Sequence[str] = (),
) -> str:
    """The whole page. `data` are further tables on what was loaded, and `left_out` says what was not."""
    chapters: dict[Topic, list[Section]] = {topic: [] for topic in TOPICS.values()}
    sections = sorted(sections, key=lambda item: item.record.time)
    for item in sections:
        chapters.setdefault(item.topic, []).append(item)
    loaded = pd.DataFrame(
        [
            (s.name, s.kind, s.rows_read, s.rows_kept, s.rows_skipped, s.files[:5], s.checksum[:12])
            for s in sources
        ],
        columns=["source", "kind", "rows read", "kept", "skipped", "files", "SHA-256 begins"],
    )
    methods = methods_paragraphs(sources, [item.record for item in sections])
    return render(
        "report.html",
        chapters={topic: found for topic, found in chapters.items() if found},
        cohorts=cohorts,
        left_out=left_out,
        sources=sources,
        data=[page_table("Sources", loaded, {}), *(table for table in data if table.total)],
        methods=methods,
        references=references(" ".join(methods)),
        today=date.today(),
    )


def _figure(picture: Picture) -> Figure:
    image = Image.open(io.BytesIO(picture.png))
    kind, content = ("png", picture.png) if len(picture.png) <= _LARGEST_PNG else ("webp", _shrunk(image))
    inline = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return Figure(picture.caption, inline, image.width // 2, image.height // 2)


def _shrunk(image: Image.Image) -> bytes:
    image, packed = image.convert("RGB"), io.BytesIO()
    image.thumbnail((_WIDEST_PICTURE, 2 * _WIDEST_PICTURE), Image.Resampling.HAMMING)
    image.save(packed, "WEBP", quality=75, method=0)
    return packed.getvalue()
