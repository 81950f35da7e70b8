"""One self-contained page of what was loaded and found."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pandas as pd

from graphmir.model.progress import progress
from graphmir.model.store import Store
from graphmir.workflows.core.output import whole_file
from graphmir.workflows.core.session import Session


def report(session: Session, out: str | Path | None = None) -> Path:
    """Write the HTML report, by default as `report.html` in the results folder, and return its path.

    It leads with the findings of every stored analysis, and goes on to their tables and figures, the
    sources and a methods paragraph. It opens offline, and can be mailed as one file.
    """
    return write_report(session, Path(out or session.results / "report.html").expanduser())


def write_report(session: Session, path: Path, left_out: Sequence[str] = ()) -> Path:
    """`left_out` are sentences on what a study had to do without."""
    from graphmir.report.pages.study import section, study_page
    from graphmir.report.pages.tables import page_table

    store, inputs = session.store, session.inputs()
    records, identifiers = store.runs(), _identifiers(store)
    # Reading tables and packing figures leave the interpreter free for another thread.
    with ThreadPoolExecutor(2) as threads, progress("Writing the report"):
        under_way = threads.map(lambda name: section(store.run(name), records[name], identifiers), records)
        data = [
            page_table("Why rows were skipped", _skipped(store), {}),
            page_table("The best-documented known disease links", _documented(store), identifiers),
        ]
        sections = list(under_way)
    page = study_page(sections, list(store.sources().values()), store.cohort_names(), data, left_out)
    inputs.check()
    with whole_file(path) as partial:
        partial.write_text(page, encoding="utf-8")
    return path


def _identifiers(store: Store) -> dict[str, str]:
    """The public id of each name. A miRNA with several loci stands for its first."""
    found: dict[str, str] = {}
    for table, name, identifier in (
        ("genes", "name", "ensembl_id"),
        ("diseases", "name", "mesh_id"),
        ("precursors", "mirna", "accession"),
        ("matures", "name", "accession"),
    ):
        rows = store.table(table, list({"name", name, identifier})).dropna().sort_values("name").iloc[::-1]
        found.update(zip(rows[name].tolist(), rows[identifier].tolist(), strict=True))
    return found


def _skipped(store: Store) -> pd.DataFrame:
    rows = [
        (name, reason, len(group), group["value"].iloc[0])
        for name, source in store.sources().items()
        if source.rows_skipped
        for reason, group in store.skipped(name).groupby("reason")
    ]
    return pd.DataFrame(rows, columns=["source", "reason", "rows", "for example"])


def _documented(store: Store) -> pd.DataFrame:
    """Known pairs that cite papers, those with most first."""
    cited = store.table("associations", ["mirna", "disease", "pmids"]).explode("pmids").dropna()
    cited = cited.drop_duplicates().sort_values(["mirna", "disease", "pmids"], ascending=[True, True, False])
    pairs = cited.groupby(["mirna", "disease"]).size().reset_index(name="papers")
    pmids, ends = cited["pmids"].tolist(), pairs["papers"].cumsum().tolist()
    pairs["pmids"] = pd.Series([pmids[start:end] for start, end in pairwise([0, *ends])], dtype=object)
    return pairs.sort_values("papers", ascending=False, kind="stable")
