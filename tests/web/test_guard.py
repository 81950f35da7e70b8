"""What the explorer refuses, and what it says when the graph cannot be read."""

import socket
from queue import Queue
from urllib.parse import urlsplit

import psutil
import pytest

from graphmir.graph.address import Address
from graphmir.graph.connection import Connection
from graphmir.model.errors import InputError
from graphmir.web.server import serve

pytestmark = pytest.mark.slow


def test_it_listens_on_loopback_alone_and_names_a_taken_port(server, session):
    port = urlsplit(server.origin).port
    listening = [one for one in psutil.Process().net_connections() if one.status == psutil.CONN_LISTEN]
    assert [one.laddr.ip for one in listening if one.laddr.port == port] == ["127.0.0.1"]
    with pytest.raises(InputError, match=f"port {port}.*--port"):
        serve(session, port=port, no_open=True)


@pytest.mark.parametrize("path", ["/", "/api/overview", "/static/api.js", "/api/overview?token=wröng"])
def test_nothing_is_given_without_the_token(server, stranger, path):
    assert stranger.get(server.origin + path).status_code == 401


def test_the_first_address_sets_a_cookie_that_scripts_cannot_read(server, stranger):
    assert "HttpOnly" in stranger.get(server.address).headers["Set-Cookie"]
    assert stranger.get(f"{server.origin}/api/overview").status_code == 200


def test_the_address_given_to_the_browsers_command_works_once(server, stranger, monkeypatch):
    opened = Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    server.open()
    address = opened.get(timeout=10)
    assert server.token not in address
    assert stranger.get(address).status_code == 200
    stranger.cookies.clear()
    assert stranger.get(address).status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid"},
        {"Host": "localhost.invalid:80"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_request_is_refused_even_with_the_token(server, stranger, headers):
    answer = stranger.get(f"{server.origin}/api/overview", params={"token": server.token}, headers=headers)
    assert (answer.status_code, "Set-Cookie" in answer.headers) == (403, False)


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Intruder)",
        "MATCH (n:Gene) CALL (n) { SET n:Intruder } IN TRANSACTIONS",
        "CREATE INDEX FOR (n:Intruder) ON (n.name)",
        "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
        "RETURN COUNT { LOAD CSV FROM 'file:///absent.csv' AS row RETURN row }",
        "CALL db.labels()",
        "SHOW TRANSACTIONS",
    ],
)
def test_a_query_only_reads_the_graph(api, session, cypher):
    assert "explorer" in api("query", 400, text=cypher)["error"]
    assert not session.connection.read("MATCH (n:Intruder) RETURN n")


def test_a_running_load_gives_a_message_and_its_names_are_found_afterwards(api, session):
    change = session.connection.driver.execute_query
    assert api("search", q="Latecomer") == []
    change("MATCH (marker:Graphmir) SET marker.journal = '{}' CREATE (:Drug {name: 'Latecomer'})")
    try:
        assert "is writing to the graph" in api("page", 503, node="SIM3")["error"]
    finally:
        change("MATCH (marker:Graphmir) SET marker.journal = null, marker.writes = marker.writes + 1")
    assert api("search", q="latec")[0]["id"] == "Drug:Latecomer"
    change(
        "MATCH (marker:Graphmir), (n:Drug {name: 'Latecomer'}) DELETE n SET marker.writes = marker.writes + 1"
    )


def test_a_stopped_database_gives_the_way_out(api, server, monkeypatch):
    # Stopping the suite's own Neo4j would cost a start, so the explorer's driver gets a port that refuses.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = Connection(Address(f"bolt://127.0.0.1:{closed.getsockname()[1]}", "neo4j", "", None, None))
        monkeypatch.setattr(server._explorer._session.connection, "driver", nowhere.driver)
        assert "graphmir db start" in api("page", 503, node="SIM3")["error"]
        nowhere.close()
