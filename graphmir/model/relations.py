"""The kinds of edge in a drawn or exported network: what each means, and what its `weight` measures."""

from typing import NamedTuple


class Relation(NamedTuple):
    meaning: str
    weight: str | None


RELATIONS = {
    "ASSOCIATED_WITH": Relation("Known disease link", "papers"),
    "PREDICTED": Relation("Predicted disease link", "score"),
    "REWIRED": Relation("Rewired in tumours", "cancer score"),
    "PERTURBS": Relation("Perturbed in this sample", "|z|"),
    "TARGETS": Relation("Known target", "evidence (3 strong, 2 weak)"),
    "ACTIVE_IN": Relation("Active in cohort", "activity"),
    "SIMILAR_TO": Relation("Similar", "similarity"),
    "IS_A": Relation("Kind of disease", None),
    "IN_PATHWAY": Relation("In pathway", None),
}
