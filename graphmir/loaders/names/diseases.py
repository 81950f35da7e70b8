"""Typed disease names to MeSH descriptors: by id, heading, entry term or word order; never by likeness."""

import re
import unicodedata
from functools import cached_property

import pandas as pd

from graphmir.loaders.names.match import fold, suggestions, unambiguous
from graphmir.model.schema import TEXT

_MESH_ID = re.compile(r"(?:mesh ?:? ?)?(d\d{6,9})")
_NOISE = re.compile(r"\[unspecific\]|['’`]s\b|[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+|\+")
# Enough of a word to find both "colon" and "colonic".
_ROOT = 5


def words(name: str) -> str:
    """The words of a name in alphabetical order, without case, accents, punctuation or possessives."""
    plain = name if name.isascii() else unicodedata.normalize("NFKD", name)
    return " ".join(sorted(_WORD.findall(_NOISE.sub("", plain.casefold()))))


def _marks(name: str) -> set[str]:
    return {word for word in words(name).split() if len(word) == 1}


class DiseaseNames:
    """Looks names up in a `diseases` table."""

    def __init__(self, diseases: pd.DataFrame) -> None:
        self._diseases = diseases
        self._names: list[str] = diseases["name"].tolist()

    def find(self, typed: str) -> str | None:
        """The one disease that `typed` names."""
        key = fold(typed)
        if mesh_id := _MESH_ID.fullmatch(key):
            return self._by_id.get(mesh_id[1].upper())
        return self._by_heading.get(key) or self._by_term.get(key) or self._by_words.get(words(typed))

    def suggest(self, typed: str) -> list[str]:
        """Diseases with a name or an entry term like `typed`, among those that share its rarest word."""
        spellings, terms = self._spellings
        parts = [word for word in words(typed[:200]).split() if word.isalnum()]
        roots = [word[:_ROOT] if len(word) >= _ROOT else word + r"\b" for word in parts]
        sharing = [terms[terms.str.contains(rf"\b{root}", case=False)] for root in roots]
        if not sharing or not all(map(len, sharing)):
            return suggestions(typed, spellings, least=80)
        # Hepatitis B is spelled almost as hepatitis C is, and is no suggestion for it.
        marks = _marks(typed)
        rarest = min(sharing, key=len).tolist()
        candidates = {term: spellings[term] for term in rarest if not marks or _marks(term) == marks}
        # MeSH lists most organs' tumours under "cancer", and few under "carcinoma".
        variants = (typed, typed.casefold().replace("carcinoma", "cancer"))
        ranked = (suggestions(text, candidates, least=least) for least in (85, 55) for text in variants)
        return next(filter(None, ranked), None) or ([] if marks else suggestions(typed, spellings, least=80))

    @cached_property
    def _spellings(self) -> tuple[dict[str, str], pd.Index]:
        spellings = dict(self._terms) | dict(zip(self._names, self._names, strict=True))
        return spellings, pd.Index(list(spellings), dtype=TEXT)

    @cached_property
    def _terms(self) -> list[tuple[str, str]]:
        synonyms = self._diseases["synonyms"].tolist()
        return [(term, name) for name, terms in zip(self._names, synonyms, strict=True) for term in terms]

    @cached_property
    def _by_id(self) -> dict[str, str]:
        return dict(zip(self._diseases["mesh_id"].tolist(), self._names, strict=True))

    @cached_property
    def _by_heading(self) -> dict[str, str]:
        return {fold(name): name for name in self._names}

    @cached_property
    def _by_term(self) -> dict[str, str | None]:
        return unambiguous([(fold(term), name) for term, name in self._terms])

    @cached_property
    def _by_words(self) -> dict[str, str | None]:
        by_term = unambiguous([(words(term), name) for term, name in self._terms])
        return by_term | unambiguous([(words(name), name) for name in self._names]) | {"": None}
