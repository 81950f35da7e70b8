"""From a request to a source, and from sources to the dataset. Each kind of source has its own module."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from graphmir.loaders.names import References
from graphmir.model.dataset import Dataset
from graphmir.model.errors import InputError
from graphmir.model.source import COHORT_KINDS, REFERENCE_KINDS, Request, Resolved, Source

KINDS = (*REFERENCE_KINDS, "associations", "targets", "genesets", "similarity", *COHORT_KINDS)


def parse(request: Request) -> Source:
    """Read the request's files, leaving names as they are typed."""
    return _loader(request.kind).parse(request)


def references(naming_sources: Iterable[Source]) -> References:
    """What names mean, according to the sources of `NAMING_KINDS` among these."""
    return References(naming_sources)


def resolve_source(source: Source, references: References) -> Resolved:
    """What one source puts in the graph, and what became of its rows."""
    if source.kind in REFERENCE_KINDS:
        return Resolved(Dataset(), source.skipped, source.notes)
    return _loader(source.kind).resolve(source, references)


def resolve(sources: Iterable[Source]) -> Dataset:
    """Everything that these sources put in the graph, whatever their order."""
    ordered = sorted(sources, key=lambda source: source.name)
    known = references(ordered)
    return Dataset.merge([known.dataset, *(resolve_source(source, known).dataset for source in ordered)])


def _loader(kind: str) -> ModuleType:
    if kind not in KINDS:
        raise InputError(f"{kind!r} is not a kind of source. Choose from {', '.join(KINDS)}.")
    return import_module(f"graphmir.loaders.{kind}")
