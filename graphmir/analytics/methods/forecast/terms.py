"""The model's terms. They and their constants were chosen by benchmarks/studies/forecast_selection.py."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphmir.analytics.methods.forecast.likeness import Grid
from graphmir.analytics.methods.forecast.neighbours import Support, Term, cosines
from graphmir.analytics.methods.forecast.record import Record


def studied_terms(record: Record) -> Iterator[Term]:
    """For a disease with known pairs. One at a time, since each may be as large as the grid."""
    first, size = record.is_first, record.mirnas_in_paper
    focus = size**-0.5 / record.diseases_in_paper
    mirna_degree, disease_degree = _by_mirna(record, first), _by_disease(record, first)
    yield Term("known diseases", mirna_degree)
    yield Term("known miRNAs", disease_degree)
    if record.dated:
        recent = _by_mirna(record, record.recency(0.4) * focus)
        pace = _by_disease(record, record.recency(0.4) * first / size)
        yield Term("recent papers on the miRNA", recent)
        yield Term("diseases from focused papers", _by_mirna(record, first * size**-0.5))
        yield Term("recent discoveries in the disease", pace)
        yield Term(
            "latest papers on the disease", _by_disease(record, record.recency(0.12) * focus / size**0.5)
        )
        yield Term("both in fashion", recent * pace)
        weights = record.total(record.recency(0.6) * focus).log1p()
    else:
        weights = record.total(first)
        yield Term(
            "little-studied diseases", _by_mirna(record, 1 / np.bincount(record.columns)[record.columns])
        )
        yield Term(
            "both widely studied", -np.expm1(-np.outer(weights.sum(axis=1), weights.sum(axis=0)) / len(first))
        )
    yield from _from_diseases(record, Support.of(weights.T), disease_degree)
    yield from _from_mirnas(record, Support.of(weights), disease_degree)


def unstudied_terms(record: Record) -> Iterator[Term]:
    """For a disease with no known pair."""
    size, meaning = record.mirnas_in_paper, record.likeness.meaning**2
    yield Term("known diseases", _by_mirna(record, record.is_first))
    if record.dated:
        focus = size**-0.5 / record.diseases_in_paper
        yield Term("recent papers on the miRNA", _by_mirna(record, record.recency(0.4) * focus))
    degrees = _by_disease(record, record.is_first)
    yield Term("known miRNAs of similar diseases", meaning @ degrees / (meaning @ np.sign(degrees) + 0.1))
    support = Support.of(record.total(size**-0.5).log1p().T)
    yield support.enrichment("similar disease", meaning, 0.5).transposed
    yield support.kriging("disease of like name", record.likeness.wording).transposed


def _from_diseases(record: Record, support: Support, degrees: Grid) -> Iterator[Term]:
    likeness = record.likeness
    similar = support.enrichment("similar disease", likeness.meaning**2, 0.1).transposed
    yield similar
    yield similar.scaled("similar disease, by degree", degrees)
    yield support.kriging("disease of like name", likeness.wording).transposed
    excess = support.excess()
    yield support.enrichment("disease with the same miRNAs", cosines(excess) ** 2, 0.1).transposed
    alike = cosines(likeness.meaning**2 @ excess)
    yield support.enrichment("prof", alike * alike * alike, 0.1).transposed


def _from_mirnas(record: Record, support: Support, degrees: Grid) -> Iterator[Term]:
    likeness = record.likeness
    known = Support.of(record.total(record.is_first))
    expected = -np.expm1(-np.outer(known.totals, known.shares))
    alike = cosines((known.weights.toarray() - expected) * np.exp(-degrees / 4))
    yield support.enrichment("miRNA with the same diseases", alike * alike * alike, 0.05)
    yield support.enrichment("miRNA of the same number", likeness.siblings.copy(), 0.3)
    yield support.enrichment("miRNA of the same family", likeness.relatives.copy(), 0.1)
    yield support.enrichment("miRNA of the next number", likeness.consecutive * alike, 0.1)
    if likeness.loaded is not None:
        yield support.enrichment("similar miRNA", likeness.loaded**4, 0.1)
    if record.dated:
        yield support.enrichment("miRNA in the same papers", _shared_papers(record), 0.1)


def _shared_papers(record: Record) -> Grid:
    weights = (record.mirnas_in_paper**-0.5 / record.diseases_in_paper).astype(np.float32)
    shape = record.shape[0], record.paper_ranks[-1] + 1
    papers = sparse.csr_array((weights, (record.rows, record.paper_ranks)), shape=shape)
    shared = (papers @ papers.T).toarray()
    np.fill_diagonal(shared, 0)
    scale = (shared.sum(axis=1) + 1) ** -0.5
    return shared * scale * scale[:, None]


def _by_mirna(record: Record, weights: NDArray) -> Grid:
    return np.log1p(np.bincount(record.rows, weights, record.shape[0]), dtype=np.float32)[:, None]


def _by_disease(record: Record, weights: NDArray) -> Grid:
    return np.log1p(np.bincount(record.columns, weights, record.shape[1]), dtype=np.float32)
