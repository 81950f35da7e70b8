"""The managed server under faults, and its backups. Starts are slow, so the tests share one workspace."""

import shutil
import socket
import stat
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import neo4j
import pandas as pd
import psutil
import pytest

from graphmir.graph.server import ports as ports_module
from graphmir.graph.server.managed import ManagedServer
from graphmir.graph.server.processes import ends_within
from graphmir.graph.server.settings import State, heap_megabytes
from graphmir.model.errors import DatabaseUnavailableError
from graphmir.workflows.core.session import Session
from graphmir.workflows.loading.load import load
from tests.graphs import snapshot

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def own_server_only():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("NEO4J_URI", raising=False)
        patch.setenv("GRAPHMIR_HEAP", "600m")
        # These servers do little but start, which the quick compiler alone does sooner.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="module")
def first_start(tmp_path_factory):
    """Two commands at once, while another program holds the saved ports and a third the saved process id."""
    server = ManagedServer(tmp_path_factory.mktemp("server") / "my étude: 1")
    try:
        server.programs  # noqa: B018
    except DatabaseUnavailableError as error:
        pytest.skip(f"no Neo4j: {error}")
    server.home.mkdir(parents=True)
    with (
        socket.create_server(("127.0.0.1", 0)) as bolt,
        socket.create_server(("127.0.0.1", 0)) as http,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger,
    ):
        taken = [listener.getsockname()[1] for listener in (bolt, http)]
        State(*taken, pid=stranger.pid).write(server.home / "server.json")
        believed_running = server.address() or server.stop()
        command = [sys.executable, "-m", "graphmir", "db", "start", "--workspace", server.home.parent]
        both = [
            psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in "12"
        ]
        listed = set()
        while any(one.poll() is None for one in both):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    listed.add(" ".join(child.cmdline()))
            time.sleep(0.2)
        outputs = [one.communicate() for one in both]
        yield SimpleNamespace(**locals())
        server.stop()


@pytest.fixture(scope="module")
def server(first_start):
    """A server with a small graph and a node of the user's own."""
    with Session(first_start.server.home.parent) as session:
        pairs = pd.DataFrame({"mirna": ["hsa-mir-1", "hsa-mir-2"], "disease": ["Asthma", "Gout"]})
        load(session, "associations", pairs, name="pairs")
        session.connection.driver.execute_query("CREATE (:Note {text: 'mine'})")
    return first_start.server


@pytest.fixture(scope="module")
def backup(server, cli, tmp_path_factory):
    """A backup, taken with no stop, and the graph that it should hold."""
    file, graph = tmp_path_factory.mktemp("backup") / "study one.backup", content(server)
    running = server.process()
    cli("db", "backup", file, "--workspace", server.home.parent)
    assert server.process() == running
    return SimpleNamespace(file=file, graph=graph)


def content(server):
    with Session(server.home.parent) as session:
        return snapshot(session, without=())


def write(server, cypher):
    with Session(server.home.parent) as session:
        session.connection.driver.execute_query(cypher)


def kill(server):
    server.stop(patience=0)


def ports(server):
    state = State.read(server.home / "server.json")
    return [state.bolt_port, state.http_port]


def test_two_commands_at_once_start_one_server(first_start):
    assert [one.returncode for one in first_start.both] == [0, 0]
    assert {printed for printed, _ in first_start.outputs} == {f"{first_start.server.address().uri}\n"}
    assert sum("graphmir db stop --workspace" in notes for _, notes in first_start.outputs) == 1


def test_ports_in_use_are_avoided_and_never_spoken_to(first_start):
    assert not set(ports(first_start.server)) & set(first_start.taken)
    first_start.bolt.setblocking(False)
    with pytest.raises(BlockingIOError):
        first_start.bolt.accept()


def test_a_program_with_the_saved_process_id_is_left_alone(first_start):
    assert not first_start.believed_running
    assert first_start.stranger.poll() is None


def test_it_listens_on_loopback_alone_and_calls_nobody(server):
    connections = server.process().net_connections()
    assert sorted(one.laddr.port for one in connections if one.status == "LISTEN") == sorted(ports(server))
    assert {one.laddr.ip.removeprefix("::ffff:") for one in connections} == {"127.0.0.1"}


def test_it_needs_the_password_and_reads_no_file_outside_its_import_folder(server, cli, tmp_path):
    with neo4j.GraphDatabase.driver(server.start().uri) as driver, pytest.raises(neo4j.exceptions.AuthError):
        driver.execute_query("RETURN 1")
    (tmp_path / "private.csv").write_text("private\n")
    cypher = f"LOAD CSV FROM '{(tmp_path / 'private.csv').as_uri()}' AS row RETURN row"
    assert (
        "Cannot load from URL" in cli("query", cypher, "--workspace", server.home.parent, fails=True).output
    )


def test_the_password_is_in_its_owners_file_and_nowhere_else(first_start, server, cli):
    address = server.start()
    assert any("set-initial-password" in line for line in first_start.listed)
    printed = [
        cli(*command, "--workspace", server.home.parent).output
        for command in (["status"], ["browser", "--no-open"])
    ]
    assert address.password not in repr([address, first_start.listed, first_start.outputs, printed])
    files = [file for file in server.home.parent.rglob("*") if file.is_file()]
    assert [file for file in files if address.password.encode() in file.read_bytes()] == [
        server.password_file
    ]
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(server.home.stat().st_mode) == 0o700


def test_a_bad_heap_leaves_the_server_running(server, cli):
    pid = server.process().pid
    assert (
        "such as 4g"
        in cli("db", "start", "--heap", "4", "--workspace", server.home.parent, fails=True).output
    )
    cli("db", "start", "--heap", "600m", "--workspace", server.home.parent)
    assert server.process().pid == pid


def test_a_new_heap_restarts_the_server_even_if_a_port_is_taken_at_the_last_moment(
    first_start, server, monkeypatch
):
    offers, bindable = [first_start.taken[0]], ports_module._bindable
    monkeypatch.setattr(ports_module, "_bindable", lambda port: offers.pop() if offers else bindable(port))
    server.start("0.75GB")
    assert "-Xmx768m" in server.process().cmdline()
    assert not offers
    assert first_start.taken[0] not in ports(server)


def test_a_killed_server_recovers_at_the_next_command(server, cli, monkeypatch):
    monkeypatch.delenv("GRAPHMIR_HEAP")
    write(server, "CREATE (:Note {text: 'just committed'})")
    before, remembered = server.address(), State.read(server.home / "server.json").chosen_heap
    kill(server)
    answer = cli("query", "MATCH (n:Note) RETURN n.text", "--workspace", server.home.parent)
    assert "just committed" in answer.stdout
    assert server.address() == before
    assert remembered is None or f"-Xmx{remembered}m" in server.process().cmdline()


def test_a_copy_of_the_workspace_does_not_take_its_server_for_its_own(server, tmp_path):
    running, copy = server.start(), ManagedServer(tmp_path / "copy")
    shutil.copytree(server.home, copy.home, ignore=shutil.ignore_patterns("web", "data"))
    assert (copy.address(), copy.stop(), server.address()) == (None, False, running)


def test_a_moved_workspace_stops_its_server_and_keeps_its_graph_even_without_its_password(server, cli):
    write(server, "CREATE (:Note {text: 'before the move'})")
    graph, process, password = content(server), server.process(), server.address().password
    moved = server.home.parent.rename(server.home.parent.with_name("moved"))
    server.home.mkdir(parents=True)
    shutil.copy(moved / "neo4j" / "server.json", server.home)
    assert (server.address(), server.stop(), process.is_running()) == (None, False, True)
    assert "Stopped" in cli("db", "stop", "--workspace", moved).output
    assert ends_within(process, 0)

    shutil.rmtree(server.home.parent)
    moved.rename(server.home.parent)
    server.password_file.unlink()
    assert content(server) == graph
    assert server.address().password != password


def test_a_restore_replaces_a_graph_only_with_force(server, backup, cli):
    write(server, "CREATE (:Note {text: 'after the backup'})")
    current, address, place = content(server), server.address(), ("--workspace", server.home.parent)
    assert "--force" in cli("db", "restore", backup.file, *place, fails=True).output
    assert content(server) == current != backup.graph

    assert "1 sources" in cli("db", "restore", backup.file, "--force", *place).stderr
    assert content(server) == backup.graph
    assert server.address() == address
    assert not list(server.home.glob("*restore*"))


def test_the_old_graph_comes_back_after_a_killed_or_failed_restore(server, backup, cli, tmp_path):
    write(server, "CREATE (:Note {text: 'not in the backup'})")
    current, place = content(server), ("--force", "--workspace", server.home.parent)
    program = (
        "import os, graphmir.cli; from graphmir.graph.backup import restore; "
        "restore._create_edges = lambda *arguments: os._exit(9); graphmir.cli.main()"
    )
    assert (
        subprocess.run([sys.executable, "-c", program, "db", "restore", backup.file, *place]).returncode == 9
    )
    assert server.process()
    assert server.address() is None

    (tmp_path / "damaged.dump").write_bytes(b"DZV1 and no more")
    output = cli("db", "restore", tmp_path / "damaged.dump", *place, fails=True).output
    assert "Putting the earlier graph back" in output
    assert "graph is unchanged" in output
    assert content(server) == current


def test_a_dump_of_neo4j_as_format_1_wrote_them_restores_into_a_new_workspace(server, cli, tmp_path):
    graph, copy = content(server), ManagedServer(tmp_path / "copy")
    server.stop()
    server.programs.admin("database", "dump", "neo4j", f"--to-path={tmp_path}", failure="{cause}")
    try:
        cli("db", "restore", tmp_path / "neo4j.dump", "--workspace", copy.home.parent)
        assert content(copy) == graph
    finally:
        copy.stop()


def test_a_backup_overwrites_nothing_unasked(server, backup, cli, tmp_path):
    whole = backup.file.read_bytes()
    assert "--force" in cli("db", "backup", backup.file, "--workspace", server.home.parent, fails=True).output
    assert backup.file.read_bytes() == whole
    assert "no graph" in cli("db", "backup", tmp_path / "x.dump", "--workspace", tmp_path, fails=True).output


def test_another_server_is_not_managed(cli, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{other.getsockname()[1]}")
        assert "does not manage" in cli("db", "start", "--workspace", tmp_path, fails=True).output
        assert "was not running" in cli("db", "stop", "--workspace", tmp_path).output
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert not list(tmp_path.iterdir())


def test_workspaces_that_start_at_once_choose_different_ports():
    with ports_module.reserved_ports(ports_module.ANY_PORT) as (free,):
        pass
    with ports_module.reserved_ports(free) as first, ports_module.reserved_ports(free) as second:
        assert first == [free] != second


@pytest.mark.parametrize(("text", "megabytes"), [("4g", 4096), ("1.5 GB", 1536), ("512M", 512)])
def test_heap_sizes(text, megabytes):
    assert heap_megabytes(text) == megabytes
