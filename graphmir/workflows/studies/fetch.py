"""Downloading the public sources, and writing the study file that analyses them."""

from pathlib import Path

import platformdirs

from graphmir.loaders import publishers
from graphmir.loaders.download import Downloader
from graphmir.loaders.download_cache import Arrival, Cache
from graphmir.model import options
from graphmir.model.errors import InputError
from graphmir.model.progress import log
from graphmir.workflows.core.session import Session
from graphmir.workflows.studies.fetched_study import write_study


def fetch(
    session: Session,
    *names: str,
    out: str | Path = options.STUDY_FILE.default,
    cache: str | Path | None = None,
    refresh: bool = False,
) -> Path:
    """Download sources from their publishers, write a study file for those that arrived, and return its path.

    `names` are mirbase, mesh, genes, hmdd, mirtarbase, mirtarbase-strong, targetscan, lncrna-targets,
    reactome, transmir, orthologs and TCGA cohorts such as LUAD. Cohorts alone bring the other sources too,
    but for transmir and orthologs; no name means BRCA. Files in `cache` are downloaded again only with
    `refresh`. It fails only if nothing arrives. A study file that was edited, or is of other sources, is
    never overwritten.
    """
    root = Path(cache or platformdirs.user_cache_path("graphmir") / "downloads").expanduser().resolve()
    arrivals = []
    with Downloader() as downloader:
        held = Cache(root, downloader, refresh=refresh)
        for publication in publishers.publications(names):
            log.info("%s. Terms: %s %s", publication.name, publication.terms, publication.page)
            arrivals.append(held.gather(publication))
    failures = "\n".join(_failure(arrival, held) for arrival in arrivals if arrival.missing)
    way_out = "Fetch again later, or download by hand to the places named and then fetch again."
    if not any(arrival.files and arrival.publication.kind != publishers.SHEET for arrival in arrivals):
        raise InputError(f"Nothing could be fetched.\n{failures}\n{way_out}")
    if failures:
        log.warning("Not everything could be fetched, and the study has the rest.\n%s\n%s", failures, way_out)
    return write_study(Path(out).expanduser(), root, arrivals)


def _failure(arrival: Arrival, cache: Cache) -> str:
    publication = arrival.publication
    used = ", ".join(file.name for file in arrival.files)
    lines = [f"{publication.name} ({publication.page}): {f'going on with {used}' if used else 'left out'}."]
    for file, cause in arrival.missing.items():
        address = "" if file.url in cause else f"{file.url}: "
        lines += [f"  {address}{cause}.", f"    Its place: {cache.place(publication, file)}"]
    if not used and len(needed := [file for file in publication.editions[0] if file.needed]) > 1:
        lines.append(f"  It needs {' and '.join(file.path for file in needed)}.")
    return "\n".join(lines)
