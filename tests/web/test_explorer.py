"""The explorer in Chromium, against a real server."""

import pytest
from playwright.sync_api import expect

from tests.drawings import click_node, drawn, overlaps, saved
from tests.small_network import MARKUP

pytestmark = pytest.mark.slow

DARK, ARM, DISEASE = "hsa-mir-90007", "hsa-miR-90007-5p", "Widget Neoplasms"
PATHWAY = "Widget growth signalling"

expect.set_options(timeout=60_000)


@pytest.fixture
def page(tab, server):
    tab.page.goto(server.address)
    yield tab.page
    assert tab.outside == []
    assert [error for error in tab.errors if "status of 400" not in error] == []


def search(page, typed, title):
    page.fill("#name", typed)
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text(title)


def until_drawn(page, name, is_drawn=True):
    """Playwright's own wait needs `eval`, which the page's policy forbids."""
    for _ in range(600):
        if (name in drawn(page)) == is_drawn:
            return
        page.wait_for_timeout(100)
    pytest.fail(f"{name} is {'not' if is_drawn else 'still'} drawn")


def test_going_on_and_back_with_the_address_as_the_state(page, server):
    assert server.token not in page.url
    search(page, "sim3", "SIM3")
    first = drawn(page)
    click_node(page, DARK)
    expect(page.locator("#table [aria-selected=true]")).to_contain_text(DARK)
    page.click("#expand >> text=Known diseases")
    until_drawn(page, MARKUP)
    grown = drawn(page)
    assert set(grown) > set(first)
    assert overlaps(page) == []
    assert page.locator("b").count() == 0

    click_node(page, PATHWAY)
    page.click("#details >> text=Remove")
    until_drawn(page, PATHWAY, False)
    page.reload()
    until_drawn(page, MARKUP)
    assert set(drawn(page)) == set(grown) - {PATHWAY}
    page.go_back()
    until_drawn(page, PATHWAY)
    page.click("#undo")
    until_drawn(page, MARKUP, False)
    assert drawn(page) == first


def test_a_cohort_by_keyboard_to_a_scatter_plot_and_an_offline_page(page, tmp_path):
    page.keyboard.type("widget")
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text("WIDGET")
    page.locator("#table tbody tr").first.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".plot")).to_contain_text("normal: r =")
    assert page.evaluate("workbench.drawing.cy.edges('.found').length") == 1
    page.locator("#canvas").press("ArrowRight")
    (chosen,) = drawn(page, "node.found")
    page.keyboard.press("Delete")
    until_drawn(page, chosen, False)
    page.keyboard.press("Control+z")
    until_drawn(page, chosen)

    live = drawn(page)
    page.click("#save summary")
    (tmp_path / "saved.html").write_bytes(saved(page, "text=Save as page"))
    page.goto((tmp_path / "saved.html").as_uri())
    expect(page.locator("#tabs")).to_contain_text("Dark-matter miRNAs")
    assert "Samples" not in page.inner_text("#tabs")
    assert drawn(page) == live
    page.fill("#search", "miR-90007-5p")
    assert drawn(page, "node.found") == [ARM]


def test_a_prediction_is_explained_and_paths_are_found(page):
    search(page, "widget cancer", DISEASE)
    page.click("#tabs >> text=Predicted")
    page.click("#table tbody tr >> nth=0")
    expect(page.locator("#explanation li").first).to_contain_text("%")
    page.click(f"#details h2 >> text={DISEASE}")
    page.click("text=Paths to…")
    page.keyboard.type("SIM3")
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text(f"From {DISEASE} to SIM3")
    assert overlaps(page) == []


def test_a_list_a_query_and_a_failure_on_a_tablet(page):
    page.set_viewport_size({"width": 768, "height": 1024})
    page.click("#paste")
    page.fill("[name=mirnas]", f"{ARM}\nmiR-90001-5p" + " " * 5000)
    page.click("dialog .primary")
    until_drawn(page, ARM)
    assert len(page.url) < 200
    assert page.evaluate("document.documentElement.scrollWidth") == 768
    page.click("#ask")
    page.select_option("[name=question]", "")
    page.click("dialog .primary")
    expect(page.locator("#title")).to_have_text("Your query")
    assert page.evaluate("new Set(workbench.drawing.cy.edges().map((edge) => edge.width())).size") > 1
    page.click("#ask")
    page.fill("[name=cypher]", "CREATE (:Intruder)")
    page.click("dialog .primary")
    expect(page.locator("#failure")).to_contain_text("only reads")
