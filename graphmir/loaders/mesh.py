"""MeSH's diseases, from the descriptor XML, the ASCII descriptor file or a tree file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import pandas as pd
from lxml import etree

from graphmir.loaders.names.match import tidy
from graphmir.loaders.names.naming import counted
from graphmir.loaders.table import open_stream, read_lines, skipped_rows
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT, TEXTS
from graphmir.model.source import Request, Source

# Diseases, and mental disorders.
BRANCHES = ("C", "F03")
OTHER_BRANCH = "not a disease (outside branches C and F03)"
UNREADABLE = "not a MeSH descriptor"

_TREE_ROW = re.compile(r'"?(.+?)"?\s*[;\t]\s*"?([A-Z]\d\d(?:\.\d{3})*)"?[;\s]*')
_WANTED = (
    "Give MeSH's descriptor XML (desc2024.xml), its ASCII file (d2024.bin) or a tree file (mtrees2024.bin)."
)


@dataclass
class Descriptor:
    """A descriptor's record, or a tree file's line. `name` is its text if it is not `readable`."""

    line: int
    name: str = ""
    mesh_id: str | None = None
    numbers: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    readable: bool = True


def parse(request: Request) -> Source:
    """One table, "descriptors", with a row for each disease of each file."""
    tables, skipped, rows_read = [], [], 0
    for position, path in enumerate(sorted(request.files["data"])):
        diseases, others = list[Descriptor](), list[Descriptor]()
        for descriptor in _read(path):
            descriptor.readable &= bool(descriptor.name)
            descriptor.numbers = [number for number in descriptor.numbers if number.startswith(BRANCHES)]
            (diseases if descriptor.readable and descriptor.numbers else others).append(descriptor)
        unreadable = [other.line for other in others if not other.readable]
        if 2 * len(unreadable) > len(diseases) + len(others):
            raise InputError(
                f"{path.name}, line {unreadable[0]}: most rows are not MeSH descriptors. {_WANTED}"
            )
        reasons = [OTHER_BRANCH if other.readable else UNREADABLE for other in others]
        skipped.append(skipped_rows(path.name, [o.line for o in others], reasons, [o.name for o in others]))
        tables.append(_table(diseases).assign(file=position))
        rows_read += len(diseases) + len(others)
    table = pd.concat(tables, ignore_index=True)
    note = f"{counted(table['name'].nunique(), 'disease')}."
    if table["mesh_id"].isna().all() and len(table):
        note += (
            " A tree file has no entry terms: load the descriptor XML to match names such as 'Breast Cancer'."
        )
    left_out = pd.concat(skipped, ignore_index=True)
    return Source(request.kind, request.name, {"descriptors": table}, rows_read, {}, left_out, [note])


def _read(path: Path) -> Iterator[Descriptor]:
    with open_stream(path) as stream:
        start = stream.read(4096)
    if b"<DescriptorRecord" in start:
        return _xml(path)
    if other := re.search(rb"<(Supplemental|Qualifier)RecordSet|RECTYPE = [CQ]", start):
        records = "qualifiers" if b"Q" in other[0].replace(b"RECTYPE", b"") else "supplementary concepts"
        raise InputError(f"{path.name}: these are MeSH's {records}, which have no disease tree. {_WANTED}")
    if re.match(rb"\s*<(!doctype html|html)", start, re.IGNORECASE):
        raise InputError(f"{path.name}: this is a web page. Its download probably failed. {_WANTED}")
    head = [text.strip() for _, text in islice(read_lines(path), 50)]
    if "*NEWRECORD" in head:
        return _ascii(path)
    if any(_TREE_ROW.fullmatch(text[:500]) for text in head):
        return _tree(path)
    raise InputError(f"{path.name}: this is not a MeSH file. {_WANTED}")


def _xml(path: Path) -> Iterator[Descriptor]:
    """Paths start at the record: the descriptors that it refers to have the same tags deeper down."""
    with open_stream(path) as stream:
        records = etree.iterparse(
            stream, tag="DescriptorRecord", resolve_entities=False, no_network=True, remove_blank_text=True
        )
        try:
            for _, record in records:
                numbers = [tidy(number.text or "") for number in record.iterfind("TreeNumberList/TreeNumber")]
                is_disease = any(number.startswith(BRANCHES) for number in numbers)
                terms = record.iterfind("ConceptList/Concept/TermList/Term/String") if is_disease else ()
                yield Descriptor(
                    record.sourceline,
                    tidy(record.findtext("DescriptorName/String", "")),
                    tidy(record.findtext("DescriptorUI", "")) or None,
                    numbers,
                    [tidy(term.text or "") for term in terms],
                )
                record.clear()
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{path.name}, line {error.lineno}: the XML is cut off or damaged, as after a broken "
                f"download ({error.msg.partition(', line')[0].strip()}). Download it again."
            ) from error


def _ascii(path: Path) -> Iterator[Descriptor]:
    records: list[Descriptor] = []
    for number, line in read_lines(path):
        key, _, value = tidy(line).partition(" = ")
        if key == "*NEWRECORD":
            records.append(Descriptor(number))
        elif records and key == "MH":
            records[-1].name = value
        elif records and key == "UI":
            records[-1].mesh_id = value
        elif records and key == "MN":
            records[-1].numbers.append(value)
        elif records and key in ("ENTRY", "PRINT ENTRY"):
            records[-1].terms.append(value.partition("|")[0].strip())
    # The id is a record's last field.
    if records[-1].mesh_id is None:
        raise InputError(
            f"{path.name}, line {records[-1].line}: the last record has no UI, so the file is cut off. "
            "Download it again."
        )
    return iter(records)


def _tree(path: Path) -> Iterator[Descriptor]:
    for number, line in read_lines(path):
        if row := _TREE_ROW.fullmatch(line.strip()[:500]):
            yield Descriptor(number, tidy(row[1]), numbers=[row[2]])
        elif line.strip("; \t"):
            yield Descriptor(number, line[:80], readable=False)


def _table(descriptors: list[Descriptor]) -> pd.DataFrame:
    merged: dict[str, Descriptor] = {}
    for descriptor in descriptors:
        first = merged.setdefault(descriptor.name, descriptor)
        if first is not descriptor:
            first.numbers += descriptor.numbers
            first.terms += descriptor.terms
    rows = merged.values()
    return pd.DataFrame(
        {
            "name": pd.Series(list(merged), dtype=TEXT),
            "mesh_id": pd.Series([row.mesh_id for row in rows], dtype=TEXT),
            "tree_numbers": pd.Series([sorted(set(row.numbers)) for row in rows], dtype=TEXTS),
            "synonyms": pd.Series([sorted(set(row.terms) - {row.name, ""}) for row in rows], dtype=TEXTS),
        }
    )
