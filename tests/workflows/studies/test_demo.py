"""`.ci/run` runs the demo with its database, from a wheel."""

import re
from dataclasses import replace

import pytest

from graphmir.graph.server import java
from graphmir.workflows.studies import demo
from graphmir.workflows.studies.simulation.recovery import recovery


@pytest.mark.slow
def test_without_java_it_says_why_and_still_finds_only_what_was_planted(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setattr(java, "SUPPORTED_VERSIONS", [])
    monkeypatch.setattr(java, "CHANNEL", (tmp_path / "no channel").as_uri())
    monkeypatch.setattr(java, "writable_cache", lambda: tmp_path / "cache")
    judged = []
    monkeypatch.setattr(demo, "recovery", lambda *given: judged.append(given) or recovery(*given))
    result = cli("demo", "--seed", 1, "--workspace", tmp_path / "own")
    assert [path.name for path in (tmp_path / "own").iterdir()] == ["demo"]
    assert "Neo4j needs Java" in result.stderr
    assert "apt install" in result.stderr
    assert result.stdout.count(" yes ") == 6
    assert len((result.stderr + result.stdout).splitlines()) <= 24
    assert "[1/" in (tmp_path / "own" / "demo" / "notes.txt").read_text()
    report = tmp_path / "own" / "demo" / "results" / "report.html"
    assert str(report) in result.stdout
    page = report.read_text()
    assert page.count("<figure") > 10
    assert not re.search(r'href="http', page)

    ((study, store),) = judged
    best = store.run("candidates:WIDGET").tables["candidates"].head(2)
    assert set(best["mirna"]) == {study.dark_mirna, study.decoupled_mirna}
    inert = "hsa-miR-90110-5p"
    not_planted = replace(
        study,
        held_back=("hsa-mir-90110", "hsa-mir-90111"),
        dark_mirna="hsa-miR-90001-5p",
        decoupled_mirna=inert,
        repressing_mirna=inert,
        pathway="Doodad repair",
        outcome_mirna=inert,
    )
    assert not recovery(not_planted, store)["recovered"].any()


def test_it_stays_out_of_the_server_at_neo4j_uri(graph, tmp_path, monkeypatch, caplog):
    address = graph.connection.address
    for name, value in (("URI", address.uri), ("USERNAME", address.username), ("PASSWORD", address.password)):
        monkeypatch.setenv(f"NEO4J_{name}", value)
    assert not demo.demo_session(tmp_path, database=True, figures=False).has_database
    assert "NEO4J_URI is set" in caplog.text
