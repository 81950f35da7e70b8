"""`browser`: Neo4j Browser, with a guide, a style and favourites made for the user's own graph."""

import webbrowser
from pathlib import Path

from graphmir.cypher.catalogue import TOPICS, Query, Value, library
from graphmir.graph.address import Address
from graphmir.graph.server import ManagedServer
from graphmir.model.progress import log
from graphmir.report.guide import Question, favourites_archive, guide_page, style_sheet
from graphmir.workflows.output import whole_file
from graphmir.workflows.query_parameters import default_value
from graphmir.workflows.session import Session

_COUNTED = ("ASSOCIATED_WITH", "TARGETS", "PREDICTED", "REWIRED", "ACTIVE_IN", "PERTURBS")

_STEPS = """The files for Neo4j Browser are in %s. Open your server's Browser and sign in, then:
  1. Drag style.grass onto it, for the colours and captions.
  2. Drag favourites.zip onto it. The queries appear under the star.
  3. Open guide.html in another tab, for the model and what each query means."""


def browser(session: Session, out: str | Path | None = None, open: bool = True) -> Address:
    """Make Browser's guide from the graph as it is now, say how to sign in, and `open` Browser.

    The guide, the style and the favourites are also written to the folder `out` (by default the
    workspace's `browser`), for a server that graphmir does not manage. Returns the server's address.
    """
    address, folder = session.connection.address, Path(out) if out else session.folder / "browser"
    questions = _questions(session)
    files = {
        "guide.html": guide_page(questions, _counts(session)).encode(),
        "style.grass": style_sheet().encode(),
    }
    _write(folder, files | {"favourites.zip": favourites_archive(questions)})
    if address.browser_url:
        server = ManagedServer(session.folder)
        _write(server.guide_folder, files)
    if out or not address.browser_url:
        log.info(_STEPS, folder)
        return address
    log.info("Neo4j Browser is at %s", address.browser_url)
    log.info("Sign in as %s, with the password in %s", address.username, server.password_file)
    log.info("To keep the guide's queries as favourites, drag %s onto it.", folder / "favourites.zip")
    if open:
        webbrowser.open(address.browser_url)
    return address


def _questions(session: Session) -> list[Question]:
    return [
        Question(one.name, TOPICS[one.topic], one.title, one.about, _with_defaults(session, one))
        for one in library().values()
    ]


def _with_defaults(session: Session, query: Query) -> str | None:
    values: dict[str, Value] = {}
    for parameter in query.parameters:
        value = default_value(session, parameter, values)
        if value is None:
            return None
        values[parameter.name] = value
    return query.filled(values)


def _counts(session: Session) -> dict[str, int]:
    counts = {
        kind: session.connection.read(f"MATCH ()-[r:{kind}]->() RETURN count(r)")[0][0] for kind in _COUNTED
    }
    return {kind: count for kind, count in counts.items() if count}


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        with whole_file(folder / name) as scratch:
            scratch.write_bytes(content)
