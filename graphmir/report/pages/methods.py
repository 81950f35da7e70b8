"""The report's methods paragraph, written from what was really loaded and run."""

import platform
from collections.abc import Sequence
from importlib.metadata import version

from graphmir.model.results import RunRecord
from graphmir.model.source import SourceRecord
from graphmir.model.text_table import cell_text
from graphmir.report.pages.wording import TOPICS

_LIBRARIES = ("NumPy", "SciPy", "pandas", "scikit-learn")
_KINDS = {
    "mirbase": "miRNA names came from miRBase",
    "mesh": "Disease names and their hierarchy came from MeSH",
    "genes": "Gene names came from a gene table",
    "associations": "Known miRNA-disease associations came from",
    "similarity": "Similarities came from",
    "targets": "miRNA targets came from",
    "genesets": "Pathways came from",
    "cohort": "Expression came from the cohort",
    "networks": "Sample networks computed elsewhere came from",
}


def methods_paragraph(sources: Sequence[SourceRecord], records: Sequence[RunRecord]) -> str:
    """Sentences on the data, on each analysis with its parameters, and on the software."""
    sentences = []
    for kind, opening in _KINDS.items():
        if found := [source for source in sources if source.kind == kind]:
            sentences.append(f"{opening} {', '.join(_cited(source, opening) for source in found)}.")
    for command, topic in TOPICS.items():
        if runs := [record for record in records if record.name.partition(":")[0] == command]:
            sentences.append(f"{topic.method}{_settings(runs)}.")
    if releases := sorted({record.version for record in records}):
        libraries = ", ".join(f"{library} {version(library)}" for library in _LIBRARIES)
        sentences.append(
            f"The analyses used graphmir {' and '.join(releases)}; this report was written with "
            f"Python {platform.python_version()}, {libraries}."
        )
    return " ".join(sentences)


def _cited(source: SourceRecord, opening: str) -> str:
    files = f"({', '.join(source.files)})" if len(source.files) <= 5 else f"({len(source.files)} files)"
    return f"{source.name} {files}" if opening.endswith(("from", "cohort")) else files


def _settings(runs: Sequence[RunRecord]) -> str:
    """The runs' parameters, said once where they agree."""
    subjects: dict[str, list[str]] = {}
    for run in runs:
        subject = run.name.partition(":")[2]
        given = {name: value for name, value in run.parameters.items() if value not in (None, [], subject)}
        if given:
            text = ", ".join(
                f"{name.replace('_', ' ')} = {cell_text(value)}" for name, value in given.items()
            )
            subjects.setdefault(text, []).append(subject)
    parts = [f"{', '.join(names)}: {text}" if any(names) else text for text, names in subjects.items()]
    return f" ({'; '.join(parts)})" if parts else ""
