import bz2
import gzip
import io
import lzma
import zipfile

import pyarrow as pa
import pytest

from graphmir.loaders import limits
from graphmir.loaders.table import open_stream, read_grid, read_lines, read_matrix
from graphmir.model.errors import InputError

TEXT = "".join(f"GENE{number}\t{number}\n" for number in range(500)).encode()


def zipped(data, names=("table.txt",)):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return buffer.getvalue()


COMPRESSORS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    zipped,
    lambda data: pa.compress(data, "zstd", True),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.txt.gz"


@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
def test_the_content_decides_the_compression(path, compress):
    path.write_bytes(compress(TEXT))
    with open_stream(path) as stream:
        assert stream.read() == TEXT


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_cut_off_download_is_refused(path, compress):
    path.write_bytes(compress(TEXT)[:-30])
    with pytest.raises(InputError, match="damaged or cut off"):
        list(read_lines(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_the_same_from_any_system(path, encoding, end):
    path.write_bytes(end.join(["Sjögren", "", "last"]).encode(encoding))
    assert list(read_lines(path)) == [(1, "Sjögren"), (2, ""), (3, "last")]


def test_line_numbers_hold_across_chunks(path):
    path.write_bytes(b"".join(b"%d\r\n" % number for number in range(1, 400_001)))
    assert all(str(number) == text for number, text in read_lines(path))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a\tb\n\x00\x01", "line 2: this is binary"),
        (b"<!DOCTYPE html>\n<html>Not found</html>", "web page"),
        (b'<?xml version="1.0"?>\n<a/>', "XML"),
        (zipped(TEXT, ["a.txt", "b.txt"]), "archive of 2 files"),
        (b"PAR1\x15\x00\x15 and no footer", "damaged"),
    ],
)
@pytest.mark.parametrize("read", [read_grid, read_matrix])
def test_what_is_no_table_is_refused_with_the_cause(path, read, content, cause):
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(path)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.txt", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_grid(path)


@pytest.mark.parametrize(
    ("limit", "read"),
    [
        (limits.FILE_BYTES, read_matrix),
        (limits.LINES, read_grid),
        (limits.COLUMNS, read_grid),
        (limits.TABLE_BYTES, read_grid),
        (limits.TABLE_CELLS, read_grid),
        (limits.MATRIX_CELLS, read_matrix),
    ],
)
def test_each_limit_is_enforced(path, monkeypatch, limit, read):
    path.write_bytes(gzip.compress(b"id\tS1\n" + TEXT))
    read(path)
    monkeypatch.setattr(limit, "most", 1)
    with pytest.raises(InputError, match=f"more than 1 {limit.what}"):
        read(path)


def test_an_endless_line_is_refused_without_reading_on(path):
    path.write_bytes(gzip.compress(b"ok\n" + b"x" * 6_000_000) + b"damage that is never reached")
    with pytest.raises(InputError, match="line 2: more than 4,000,000 bytes in one line"):
        read_grid(path)
