import csv
import io
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmir.loaders.table import read_table
from graphmir.model.errors import InputError

NAMES = {"mirna": ["miRNA ID"], "disease": [], "score": []}
ROWS = [["miR-1", "Fever"], ["miR-2", "Cough, Dry"]]


@pytest.fixture
def read(tmp_path):
    def read(text, columns=None, **options):
        (tmp_path / "pairs.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / "pairs.txt", NAMES, ["mirna", "disease"], columns, **options)

    return read


def pairs(table):
    return table.cells[["mirna", "disease"]].fillna("").to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("mirna\tdisease\nmiR-1\tFever\nmiR-2\tCough, Dry", [2, 3]),
        ("\ufeffMIRNA_ID ;Disease\r\nmiR-1;Fever\r\n\r\n  \r\nmiR-2;Cough, Dry\r\n;\r\n", [2, 5]),
        ('My list, v2\n\n# note\ndisease, mirna\n"Fever", "miR-1"\n"Cough, Dry", "miR-2"\n', [5, 6]),
        ("#mirna\tdisease\nmiR-1\tFever\t\nmiR-2\tCough,\u00a0Dry\n", [2, 3]),
        ('"mirna" "disease"\n"1" "miR-1" "Fever"\n"2" "miR-2" "Cough, Dry"\n', [2, 3]),
        ('mirna,disease,note\nmiR-1,Fever,"two\nlines"\nmiR-2,"Cough, Dry"\n', [2, 4]),
        ("sep=|\nmirna|disease\nmiR-1|Fever\nmiR-2|Cough, Dry\n", [3, 4]),
    ],
)
def test_files_as_people_save_them(read, text, lines):
    table = read(text)
    assert (pairs(table), table.cells.index.tolist(), table.rows_read) == (ROWS, lines, 2)


def test_a_stray_quote_swallows_no_rows(read):
    table = read('mirna\tdisease\ttitle\nmiR-1\tFever\t"Big is\nmiR-2\tCough, Dry\tsays "who"\n', others=True)
    assert pairs(table) == ROWS
    assert table.others["title"].tolist() == ['"Big is', 'says "who"']


def test_rows_that_cannot_be_data_are_counted(read):
    table = read("mirna,disease\nmiR-1,Fever\nmiR-2,Cough, Dry\n# miR-3,Flu\nmirna,disease\n#N/A,Flu\n")
    assert table.skipped[["line", "reason"]].to_numpy().tolist() == [
        [3, "more cells than the other rows"],
        [4, "a comment"],
        [5, "the header again"],
    ]
    assert (table.cells.index.tolist(), table.rows_read) == ([2, 6], 5)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Fever\tmiR-1\nCough, Dry\tmiR-2\n", "mirna=2, disease=1"),
        ("Disease\tWho\nFever\tmiR-1\nCough, Dry\tmiR-2\n", "mirna=2,disease=1"),
        ("Name, full\tdisease\tWho\nFever\tx\tmiR-1\nCough, Dry\ty\tmiR-2\n", "disease=name, full,MIRNA=3"),
    ],
)
def test_columns_option(read, text, columns):
    assert pairs(read(text, columns)) == ROWS


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("gene=1", "The roles are mirna, disease, score"),
        ("mirna", "ROLE=COLUMN"),
        ("mirna=3", "columns 1 to 2"),
        ("score=Weight", "no column for 'Weight'. Line 1 has 'mirna', 'disease'"),
    ],
)
def test_wrong_columns_option(read, columns, message):
    with pytest.raises(InputError, match=message):
        read("mirna\tdisease\nmiR-1\tFever\n", columns)


def test_a_header_alone_is_refused(read):
    with pytest.raises(InputError, match="no rows below the header"):
        read("mirna\tdisease\n")


def test_letters_that_are_not_utf8_are_reported(read):
    table = read("mirna\tdisease\nmiR-1\tFlu\nmiR-2\tSjögren\n".encode("cp1252"))
    assert "line 3" in table.notes[0]


def test_a_bad_number_is_placed(read):
    with pytest.raises(InputError, match=r"pairs\.txt, line 4, column 'Score': 'high' is not a number"):
        read("mirna\tdisease\tScore\nmiR-1\tFlu\t1\n\nmiR-2\tFlu\thigh\n").numbers("score")


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in ([], [None, "mirna", "disease"], [None, datetime(2024, 3, 1), 7157.0]):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx", NAMES, ["mirna"])
    assert (pairs(table), table.cells.index.tolist()) == ([["2024-03-01", "7157"]], [3])
    assert "'Data'" in table.notes[0]

    sheet["XFD900000"] = "stray"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="cells in a worksheet"):
        read_table(tmp_path / "book.xlsx", NAMES, ["mirna"])


def test_parquet_with_an_index_lists_and_categories(tmp_path):
    frame = pd.DataFrame(ROWS, columns=["mirna", "disease"]).astype("category").assign(score=[[1, 2], None])
    frame.set_index("mirna").to_parquet(tmp_path / "pairs.parquet")
    table = read_table(tmp_path / "pairs.parquet", NAMES, ["mirna"])
    assert (pairs(table), table.cells["score"].fillna("").tolist()) == (ROWS, ["1;2", ""])


CELL = st.text("ab1 ,;|\"'é\t", max_size=8).map(lambda text: f"x{text}y")


@given(
    rows=st.lists(st.tuples(CELL, CELL, st.booleans(), st.integers(0, 2)), min_size=1, max_size=8),
    separator=st.sampled_from("\t,;|"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_comes_back_with_its_lines(tmp_path_factory, rows, separator, end, quoting):
    stream, lines, line = io.StringIO(newline=""), [], 2
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n", quoting=quoting)
    writer.writerow(["mirna", "note", "disease"])
    for mirna, disease, has_break, blanks in rows:
        stream.write("\n" * blanks)
        writer.writerow([mirna, "one\ntwo" if has_break else "", disease])
        lines.append(line + blanks)
        line += blanks + 1 + has_break
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(stream.getvalue().replace("\n", end).encode())
    table = read_table(path, NAMES, ["mirna", "disease"])
    assert pairs(table) == [[mirna, disease] for mirna, disease, *_ in rows]
    assert table.cells.index.tolist() == lines
