"""The real Neo4j Browser in Chromium: sign in, read the guide, run a query, import the files."""

import base64
import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from graphmir.cypher.catalogue import TOPICS, library
from graphmir.graph.server.managed import ManagedServer
from graphmir.model.edge_types import EDGE_TYPES, PREDICTED
from graphmir.model.errors import DatabaseUnavailableError
from graphmir.model.node_types import NODE_LABELS, NODE_TYPES
from graphmir.model.results import Run
from graphmir.report.browser.model_picture import model_svg
from graphmir.workflows.core.runs import save_run
from graphmir.workflows.core.session import Session
from graphmir.workflows.exploring.browser import browser
from graphmir.workflows.loading.load import load
from tests.browsing import chromium, tab  # noqa: F401
from tests.small_network import MARKUP

pytestmark = pytest.mark.slow

PATIENCE = 120_000


@pytest.fixture(scope="module")
def session(workspace):
    """The suite's managed server, because Browser's guide is served by it even when NEO4J_URI is set."""
    with pytest.MonkeyPatch.context() as patch, Session(workspace, figures=False) as session:
        patch.delenv("NEO4J_URI", raising=False)
        try:
            session.connection.driver.execute_query("MATCH (n) DETACH DELETE n")
        except DatabaseUnavailableError as error:
            pytest.skip(f"no Neo4j: {error}")
        known = {"mirna": ["hsa-mir-1", "hsa-mir-2", "hsa-mir-3"], "disease": [MARKUP, MARKUP, "Gout"]}
        load(session, "associations", pd.DataFrame(known))
        edges = {
            "predicted": pd.DataFrame([{"mirna": "hsa-mir-3", "disease": MARKUP, "score": 0.5, "rank": 1}]),
            "similar_mirnas": pd.DataFrame([{"first": "hsa-mir-3", "second": "hsa-mir-1", "score": 0.5}]),
        }
        save_run(session, Run("predict", "graphmir predict", edges=edges), session.inputs())
        yield session


def drop(page, file):
    """Drag `file` onto Browser."""
    carried = page.evaluate_handle(
        """([name, content]) => {
            const carried = new DataTransfer();
            carried.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
            return carried;
        }""",
        [file.name, base64.b64encode(file.read_bytes()).decode()],
    )
    page.dispatch_event("[data-testid=main]", "drop", {"dataTransfer": carried})


def sign_in(session, page):
    """Return the guide's frame."""
    address = browser(session, open=False)
    page.set_default_timeout(PATIENCE)
    page.goto(address.browser_url)
    page.get_by_test_id("password").fill(address.password)
    page.get_by_test_id("connect").click()
    page.get_by_test_id("frame").first.get_by_text("Your miRNA graph").wait_for()
    return page.get_by_test_id("frame").filter(has_text=":play http")


def run(page, cypher):
    """Type `cypher` into the editor and run it."""
    page.locator("#monaco-main-editor").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(cypher)
    page.get_by_test_id("editor-Run").click()
    return page.get_by_test_id("frame").first


def test_from_signing_in_to_styled_nodes(session, tab):  # noqa: F811
    page = tab.page
    guide = sign_in(session, page)
    assert guide.locator("img[alt^='The graph model']").evaluate("picture => picture.naturalWidth") > 0
    guide.get_by_test_id("nextSlide").first.click()
    question = guide.locator("pre.runnable", has_text="AS support")
    assert "{disease: '</script><b>\"x\\''}" in question.inner_text()
    assert guide.locator("b").count() == 0
    question.locator("i").first.click()

    nodes = page.locator("g.node")
    expect(nodes).to_have_count(3, timeout=PATIENCE)
    drawn = nodes.evaluate_all(
        "all => all.map(n => [n.textContent.trim(), n.querySelector('.b-outline').getAttribute('fill')])"
    )
    assert sorted(colour for _, colour in drawn) == sorted(
        NODE_TYPES[kind].colour for kind in ("Disease", "MiRNA", "MiRNA")
    )
    assert ["hsa-mir-3", NODE_TYPES["MiRNA"].colour] in drawn
    assert any(caption.startswith("</script>") for caption, _ in drawn)
    assert page.locator(f"g.relationship path[fill='{PREDICTED.colour}']").count() == 1

    guide.locator("pre.runnable", has_text="AS method").click(position={"x": 600, "y": 12})
    page.keyboard.press("Control+Home")
    page.keyboard.press("Shift+End")
    page.keyboard.insert_text("WITH {disease: 'gou'} AS typed")
    page.get_by_test_id("editor-Run").click()
    expect(page.get_by_test_id("frame").first).to_contain_text("Did you mean Gout?", timeout=PATIENCE)

    # Browser cleans a guide's HTML, which must leave every query whole.
    shown = set()
    for _ in TOPICS:
        shown |= {text.strip() for text in guide.locator("pre.runnable").all_text_contents()}
        guide.get_by_test_id("nextSlide").first.click()
    with ZipFile(session.folder / "browser" / "favourites.zip") as favourites:
        saved = {favourites.read(name).decode().partition("\n")[2].strip() for name in favourites.namelist()}
    assert shown == saved

    style = session.folder / "browser" / "style.grass"
    style.write_text(style.read_text().replace(NODE_TYPES["Disease"].colour, "#123456"))
    drop(page, style)
    page.locator("g.node .b-outline[fill='#123456']").wait_for()
    drop(page, session.folder / "browser" / "favourites.zip")
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("Diseases and predictions").first.click()
    page.get_by_text(library()["predictions"].title).first.wait_for()

    assert tab.outside == []
    # Browser's own scripts try for fonts and analytics, and report that our policy stopped them.
    assert [error for error in tab.errors if "Content Security Policy" not in error] == []


def test_long_names_fit_their_circles(session, tab):  # noqa: F811
    names = {"MiRNA": "hsa-mir-3689b", "Sample": "TCGA-BH-A0DQ-01", "Disease": "Carcinoma, Hepatocellular"}
    nodes = {label: {"name": name} for label, name in names.items()}
    nodes["Pair"] = {"name": "hsa-miR-125b-5p/CDKN2B-AS1", "mature": "hsa-miR-125b-5p", "gene": "CDKN2B-AS1"}
    sign_in(session, tab.page)
    write = session.connection.driver.execute_query
    for label, properties in nodes.items():
        write(f"CREATE (n:{label} {{drawn: true}}) SET n += $properties", properties=properties)
    drawn = run(tab.page, "MATCH (n {drawn: true}) RETURN n").locator("g.node")
    expect(drawn).to_have_count(4, timeout=PATIENCE)
    captions = {"".join(caption.split()) for caption in drawn.all_text_contents()}
    write("MATCH (n {drawn: true}) DELETE n")
    assert captions == {*(name.replace(" ", "") for name in names.values()), "hsa-miR-125b-5pCDKN2B-AS1"}


def test_stored_tables_are_small_pieces_of_text(session):
    """Browser's table takes seconds over 25 nodes of bytes."""
    table = pd.DataFrame({"noise": np.random.default_rng(0).random(20_000)})
    save_run(session, Run("large", "graphmir large", tables={"noise": table}), session.inputs())
    nodes = [node for (node,) in session.connection.read("MATCH (n:Stored) RETURN n")]
    assert {type(value) for node in nodes for value in node.values()} == {str, int}
    assert 2**15 < max(len(node["base64"]) for node in nodes) < 2**16
    assert session.store.run("large").tables["noise"].equals(table)


def test_files_for_another_server(session, cli, tmp_path):
    assert "Drag style.grass" in cli("browser", "--out", tmp_path).stderr
    assert f"color: {NODE_TYPES['LncRNA'].colour}" in (tmp_path / "style.grass").read_text()
    guide = (tmp_path / "guide.html").read_text(encoding="utf-8")
    assert "<b>" not in guide
    assert guide.count("<h4") >= len(library())
    with ZipFile(tmp_path / "favourites.zip") as favourites:
        assert not [name for name in favourites.namelist() if "patient" in name]
        cypher = favourites.read("Diseases and predictions/predictions.cypher").decode()
    assert session.connection.read(cypher)[0]["disease"] == MARKUP


def test_the_guide_follows_an_analysis_and_a_load(session, cli, tmp_path):
    browser(session, open=False)
    served = ManagedServer(session.folder).guide_file
    assert "1 <code>PREDICTED</code>" in served.read_text(encoding="utf-8")
    (tmp_path / "more.tsv").write_text("mirna\tdisease\nhsa-mir-4\tGout\n")
    cli("predict", "--method", "popularity")
    assert "3 <code>PREDICTED</code>" in served.read_text(encoding="utf-8")
    cli("load", "associations", tmp_path / "more.tsv")
    guide = served.read_text(encoding="utf-8")
    assert "4 <code>ASSOCIATED_WITH</code>" in guide
    assert "<code>PREDICTED</code><br>" not in guide


def test_the_picture_shows_the_whole_model():
    shown = set(re.findall(r">(\w+)</text>", model_svg()))
    assert shown >= {*NODE_LABELS.values(), *(edge.name for edge in EDGE_TYPES)}
