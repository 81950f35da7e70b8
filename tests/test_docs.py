"""The tutorial's commands run, and the docs' links lead somewhere."""

import os
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
def test_the_tutorial_runs_to_the_candidate_it_promises(graph, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    printed = {}
    for program, *words in map(shlex.split, "".join(blocks).replace("\\\n", "").splitlines()):
        if program == "cd":
            os.chdir(*words)
        elif ">" in words:
            Path(words[-1]).write_text(cli(*words[:-2]).stdout)
        else:
            printed[words[0]] = cli(*words).stdout.splitlines()
    assert [row.split("\t")[0] for row in printed["candidates"][1:3]] == [
        "hsa-miR-90007-5p",
        "hsa-miR-90012-5p",
    ]
    assert len(printed["candidates"]) == 6
    assert printed["interpret"][1].startswith("Widget ")
    assert len(printed["query"]) > 1
    assert Path("network.html").exists() and Path("report.html").exists()


def test_links_between_pages_are_whole():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"
