"""What a typed name turned out to be, and near misses to offer when it is nothing."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz, process, utils


class Match(NamedTuple):
    """The node that a name stands for, or the `reason` that it stands for none.

    `known` is whether the vocabulary has it. `mature` and `locus` say which form of a miRNA was named.
    `seed` is that of the family that was meant, and `by_seed` marks a member that only its seed made one.
    `caveat` is what the user should hear about a name that has a node.
    """

    node: str | None = None
    known: bool = False
    reason: str | None = None
    mature: str | None = None
    locus: str | None = None
    seed: str | None = None
    by_seed: bool = False
    caveat: str | None = None


def tidy(typed: str) -> str:
    """`typed` with single spaces between its words and none around them."""
    return " ".join(typed.split())


def fold(typed: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return tidy(typed).casefold()


def suggestions(typed: str, spellings: Mapping[str, str], least: int = 70, limit: int = 3) -> list[str]:
    """The names whose `spellings` are at `least` this percent like `typed`, for a person to choose from."""
    near = process.extract(
        typed[:200],
        list(spellings),
        scorer=fuzz.token_sort_ratio,
        processor=utils.default_process,
        score_cutoff=least,
        limit=10 * limit,
    )
    return list(dict.fromkeys(spellings[spelling] for spelling, _, _ in near))[:limit]


def unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """Each key's value, or None where it has several."""
    index: dict[str, str | None] = {}
    for key, value in pairs:
        if index.setdefault(key, value) != value:
            index[key] = None
    return index
