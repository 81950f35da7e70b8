"""A damaged file loads or is refused with a message. GRAPHMIR_FUZZ sets the number of tries for each file."""

import contextlib
import os
import random
import re

import numpy as np
import pandas as pd
import pytest

from graphmir.loaders.table import read_matrix
from graphmir.model.errors import InputError
from tests.table_loads import loaded, write

TRIES = int(os.environ.get("GRAPHMIR_FUZZ", 8))
SEEDS = [
    ("associations", 'mirna,disease,pmid\nmir-901,"Flu, Mild",1\nmiR-902a/b,Cold,2\nmir-903,Cold,3\n'),
    ("associations", "1\tmir-901\tBlue Fever\t90000001\n2\tmir-902\tCough\t90000002\n"),
    ("associations", "id\tFlu\tCold\nmir-901\t0\t1\nmir-902\t1\t1\n"),
    ("targets", "miRNA\tTarget\tscore\tevidence\nmiR-901-5p\tALPHA\t0.5\tweak\nmiR-902\t1-Mar\t2\tstrong\n"),
    ("targets", "miR-901;ALPHA\nmiR-902;BETA\n"),
    ("genesets", "One\tfirst\tALPHA\tBETA\nTwo\tsecond\t7157\n"),
    ("similarity", ",mir-901,mir-902,mir-903\nmir-901,1,0.5,0\nmir-902,0.5,1,0.1\nmir-903,0,0.1,1\n"),
    ("similarity", "Flu\tCold\t0.5\nFlu\tCough\t0.25\n"),
    ("networks", "sample\tmirna\tgene\tdelta\tp\nP1\tmiR-901\tALPHA\t0.1\t0.2\nP2\tmiR-901\tBETA\t-0.1\t0\n"),
    ("networks", "Gene1\tGene2\tdeltaPCC\tp-value\nmiR-901\tALPHA\t0.1\t0.2\nBETA\tmiR-902\t0.1\t0.2\n"),
    ("matrix", 'S1\tS2\tname\n"A"\t1.5\tNA\tx\n"B"\t2e3\t-4\ty\n"C"\t0\t7\tz\n'),
    ("matrix", "id;S1\nA;1,5\nB;2\n"),
]
PIECES = [
    *'\t\n\r,;| "#!-.é\0',
    "",
    "NA",
    "inf",
    "1e999",
    "0",
    "9" * 30,
    "²",
    "mmu-miR-1",
    "Total",
    "\n\n",
    "mirna",
]


def damaged(text, chance):
    parts = re.split(r"([\t\n,;])", text)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(parts))
        piece = chance.choice([*PIECES, chance.choice(parts)])
        parts[at : at + chance.choice([0, 1, 1, 1, 3, 12])] = [piece]
    return "".join(parts)


def load_or_refuse(kind, path):
    with contextlib.suppress(InputError):
        if kind == "matrix":
            matrix = read_matrix(path)
            assert matrix.values.shape == (len(matrix.rows), len(matrix.columns))
            assert not np.isinf(matrix.values).any()
        else:
            dataset = loaded(kind, path).dataset
            assert all(
                dataset.tables[name]["name"].notna().all()
                for name in {"mirnas", "genes"} & set(dataset.tables)
            )
            assert dataset.similarities["score"].between(0, 1.001).all()


@pytest.mark.parametrize(("kind", "text"), SEEDS)
def test_random_damage(tmp_path, kind, text):
    chance = random.Random(text)
    for _ in range(TRIES):
        load_or_refuse(kind, write(tmp_path, "table.txt", damaged(text, chance)))


@pytest.mark.parametrize("kind", ["targets", "networks"])
def test_a_flipped_byte_in_parquet_text(tmp_path, kind):
    table = pd.DataFrame({"mirna": ["miR-901"], "gene": ["ALPHA"], "delta": [0.1], "p": [0.1]})
    content = table.to_parquet(compression=None).replace(b"ALPHA", b"AL\xffHA")
    with pytest.raises(InputError, match="damaged"):
        loaded(kind, write(tmp_path, "table.parquet", content))
