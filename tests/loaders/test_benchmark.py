import numpy as np
import pytest

from graphmir.loaders.benchmark import read_benchmark
from graphmir.model.errors import InputError

FILES = {
    "miRNAnumber.txt": "1\thsa-mir-901\n2\thsa-mir-902\n",
    "diseasenumber.txt": "1\tFlu\n2\tFlu \n",
    "miRNA-disease.txt": "1\t2\n2\t2\n",
    "disease semantic similarity1.txt": "1\t0.1\n0.1\t1\n",
    "disease semantic similarity2.txt": "1\t0.2\n0.2\t1\n",
    "disease semantic similarity weight.txt": "1\t1\n1\t1\n",
    "miRNA functional similarity.txt": "1\t0.3\n0.3\t1\n",
    "miRNA functional similarity weight.txt": "1\t0\n0\t1\n",
}


def folder_of(tmp_path, files):
    for name, text in files.items():
        if text:
            (tmp_path / name).write_text(text)
    return tmp_path


def test_everything_is_as_published(tmp_path):
    benchmark = read_benchmark(folder_of(tmp_path, FILES))
    assert benchmark.diseases == ["Flu", "Flu "]
    assert benchmark.associations.tolist() == [[0, 1], [0, 1]]
    assert (benchmark.semantic1[0, 1], benchmark.semantic2[0, 1], benchmark.functional[0, 1]) == (
        0.1,
        0.2,
        0.3,
    )
    assert (benchmark.semantic_mask[0, 1], benchmark.functional_mask[0, 1]) == (True, False)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("miRNA-disease.txt", "1\t1\n0\t2\n", "line 2: a pair must be a miRNA's number from 1 to 2"),
        ("miRNAnumber.txt", "1\ta\n3\tb\n", "line 2: expected the number 2"),
        ("disease semantic similarity1.txt", "1\t0\n", "1 x 2, but there are 2 names"),
        ("disease semantic similarity1.txt", "1\t0\nNaN\t1\n", "line 2: a value is missing"),
        ("disease semantic similarity2.txt", None, "no file named 'disease semantic similarity2'"),
    ],
)
def test_a_faulty_folder_is_refused(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read_benchmark(folder_of(tmp_path, FILES | {name: text}))


def test_the_real_folder(data):
    folder = data / "wbnpmd_benchmark"
    benchmark = read_benchmark(folder)
    assert (benchmark.associations.shape, benchmark.associations.sum()) == ((495, 383), 5430)
    np.testing.assert_array_equal(
        benchmark.functional, np.loadtxt(folder / "miRNA functional similarity.txt")
    )
