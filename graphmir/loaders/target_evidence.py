"""Grades what each database says of a target as "strong", "weak" or "predicted"."""

import re
from collections.abc import Sequence

import pandas as pd

from graphmir.loaders.table import header_key
from graphmir.model.schema import TEXT

# From the best down. The words are miRTarBase's, whose "strong" means a reporter assay, western blot or qPCR.
GRADES = ("strong", "weak", "predicted")

_WORDS = (
    ("weak", r"weak|less strong"),
    ("strong", r"strong|^functional mti|reporter|luciferase|western|q(rt)?-?pcr"),
    ("weak", r"clip|clash|-seq|sequencing|array|silac|proteomic|high.throughput|literature|starbase|encori"),
    ("predicted", r"predict|mircode|spongescan|targetscan|mirdb|miranda|pictar"),
)

# A column that only one database has, then that database's grade and method.
_DATABASES = (
    (r"clipexpnum|clipreadnum", "weak", "CLIP-Seq"),
    (r".*contextscore|aggregatepct|pct", "predicted", "TargetScan"),
    (r"targetrank|targetdetail", "predicted", "miRDB"),
    (r"seedpos", "predicted", "miRcode"),
)


def database_of(header: Sequence[str]) -> tuple[str | None, str | None]:
    """The grade and the method of every row, where the header is that of a database with only one."""
    keys = [header_key(name) for name in header]
    for pattern, grade, method in _DATABASES:
        if any(re.fullmatch(pattern, key) for key in keys):
            return grade, method
    return None, None


def graded(texts: pd.Series) -> pd.Series:
    """The grade that each text implies, or null."""
    codes, distinct = texts.factorize()
    grades = [
        next((g for g, words in _WORDS if re.search(words, text.lower())), None) for text in distinct.tolist()
    ]
    return pd.Series(pd.array(grades, dtype=TEXT).take(codes, allow_fill=True), texts.index)
