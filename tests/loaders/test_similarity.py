import numpy as np
import pytest

from graphmir.loaders.benchmark import read_benchmark
from graphmir.model.errors import InputError
from tests.table_loads import loaded, parsed, reasons, records, write

A, B, C = (f"hsa-mir-{number}" for number in (901, 902, 903))
SCORES = [(A, A, 1), (A, B, 0.5), (B, B, 1), (B, C, 0.25), (C, C, 1)]


@pytest.mark.parametrize(
    "text",
    [
        f",{A},{B},{C}\n{A},1,0.5,0\n{B},0.5,1,0.25\n{C},0,0.25,1\n",
        f"hsa.mir.903\thsa.mir.901\thsa.mir.902\n{A}\t0\t1\t0.5\n{B}\t0.25\t0.5\t1\n{C}\t1\t0\t0.25\n",
        f";{A};{B};{C}\n{A};1;0,5;0\n{B};;1;0,25\n{C};;;1\n",
        f",{A},{B},{C}\n{A},0,0,0\n{B},0.5,0,0\n{C},0,0.25,0\n",
        f"mirna1\tmirna2\tsimilarity\n{B}\t{A}\t0.5\n{B}\t{C}\t0.25\n",
        f"{A}\t{B}\t0.75\n{B}\t{A}\t0.25\n{C}\t{B}\t0.25\n",
    ],
)
def test_each_layout(tmp_path, text):
    resolved = loaded("similarity", write(tmp_path, "similarity.txt", text))
    assert records(resolved.dataset.similarities, "first", "second", "score") == SCORES
    assert set(resolved.dataset.similarities["kind"]) == {"mirna"}
    assert resolved.skipped.empty


def test_loci_of_one_mirna_are_averaged_and_other_rows_accounted_for(tmp_path):
    names = write(tmp_path, "names.txt", f"{A}-1\n{A}-2\n{B}\nmmu-mir-1\n{C}\n")
    values = "1 .9 .2 .1 0\n.9 1 .6 .1 0\n.2 .6 1 .1 0\n.1 .1 .1 1 0\n0 0 0 0 1\n"
    resolved = loaded("similarity", names, write(tmp_path, "values.txt", values))
    assert records(resolved.dataset.similarities, "first", "second", "score") == [
        (A, A, 1),
        (A, B, 0.4),
        (B, B, 1),
    ]
    assert reasons(resolved) == {4: "another species", 5: "similar to nothing, which is taken as unknown"}


def test_diseases_and_an_asymmetric_matrix(tmp_path):
    resolved = loaded("similarity", write(tmp_path, "similarity.csv", ",Flu,Cold\nFlu,1,0.25\nCold,0.75,1\n"))
    assert ("disease", "Cold", "Flu", 0.5) in records(
        resolved.dataset.similarities, "kind", "first", "second", "score"
    )
    assert "not symmetric" in resolved.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f",{A},{B}\n{A},1,-0.5\n{B},-0.5,1\n", "line 2: -0.5 is not a similarity"),
        (f"id,S1,S2\n{A},1,0\n{B},0,1\n", f"'{A}' is not on both sides"),
        ("1,0.5\n0.5,1\n", "has no names"),
        (f",{A},{B}\n{A},1,0\n{B},0,1\n", "no two names have a similarity"),
    ],
)
def test_what_is_no_similarity_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        parsed("similarity", write(tmp_path, "similarity.csv", text))


def test_the_published_misim_covers_the_mirnas_of_its_mask(data):
    folder = data / "wbnpmd_benchmark"
    benchmark = read_benchmark(folder)
    resolved = loaded("similarity", folder / "miRNAnumber.xlsx", folder / "miRNA functional similarity.txt")
    covered = np.array(benchmark.mirnas)[benchmark.functional_mask.sum(axis=1) > 1]
    assert set(resolved.dataset.mirnas["name"]) == set(covered)
