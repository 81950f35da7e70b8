"""The workspace's own Neo4j Community: started on demand, on loopback, with a generated password."""

import hashlib
import re
import secrets
import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

import psutil

from graphmir.graph.address import Address
from graphmir.graph.server.data_folder import DataFolder
from graphmir.graph.server.processes import (
    ENTRY_POINT,
    HOME_OPTION,
    POLL_SECONDS,
    ServerProcess,
    end,
    ends_within,
    server_process,
    server_processes,
)
from graphmir.graph.server.settings import (
    LOOPBACK,
    State,
    configuration,
    heap_megabytes,
    java_options,
    usual_heap,
)
from graphmir.graph.waiting import ANSWER_SECONDS, holding, within
from graphmir.model.errors import DatabaseError
from graphmir.model.folders import OWNER_ONLY, make_workspace
from graphmir.model.progress import log, progress

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from graphmir.graph.server.programs import Neo4jPrograms

_START_SECONDS = 900
_STOP_SECONDS = 60
_PORT_ATTEMPTS = 5
_PORT_TAKEN = re.compile(r"already in use|BindException")


class _PortTakenError(DatabaseError):
    """Another program took a port between our choosing it and Neo4j's binding it."""


class ManagedServer:
    """The server whose files are in the `neo4j` folder of `workspace`."""

    def __init__(self, workspace: str | Path) -> None:
        self.home = Path(workspace).resolve() / "neo4j"
        self.data = DataFolder(self.home)
        self.password_file = self.home / "password"
        self.log_file = self.home / "logs" / "console.log"
        self.checks_file = self.home / "checks.json"
        self._state_file = self.home / "server.json"

    def address(self) -> Address | None:
        """Where the server answers. None if it is not running, or is in another command's restore."""
        if self.data.is_being_replaced and not self._lock.is_locked:
            return None
        state = State.read(self._state_file)
        server = server_process(state.pid) if state.pid else None
        return self._address(state) if server and self._is_in_place(server) else None

    def start(self, heap: str | None = None) -> Address:
        """Start the server unless it is running, and wait until it answers a query.

        A `heap` such as "8g" is remembered, and restarts a server that runs with another.
        """
        if heap is None and (address := self.address()):
            return address
        chosen = None if heap is None else heap_megabytes(heap)
        with self.exclusive():
            if chosen and chosen != State.read(self._state_file).running_heap:
                self.stop()
            address = self.address() or self._start(chosen)
            if chosen:
                self._remember(chosen_heap=chosen)
        return address

    def launch_ahead(self) -> None:
        """Have the server start while the caller does other work. `start` then waits for it."""
        from graphmir.graph.server.ports import reserved_ports

        with self.exclusive():
            self._end_displaced()
            if not self.process():
                state = self._remember(pid=None)
                with reserved_ports(state.bolt_port, state.http_port) as ports:
                    self._launch(usual_heap(state), *ports)

    def stop(self, patience: float = _STOP_SECONDS) -> bool:
        """Stop the server, killing it after `patience` seconds, and say whether it was running."""
        if not self.home.exists():
            return False
        was_running = bool(self._servers())
        with self.exclusive():
            return self._end_servers(patience) or was_running

    def process(self) -> psutil.Process | None:
        """The server's process, ready or not."""
        return next((server.process for server in self._servers() if self._is_in_place(server)), None)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other commands from starting or stopping this server."""
        make_workspace(self.home.parent)
        self.home.mkdir(mode=OWNER_ONLY, exist_ok=True)
        with holding(self._lock, "starting, stopping or restoring this workspace's Neo4j"):
            if self._lock.lock_counter == 1 and self.data.is_being_replaced:
                log.info("A restore was interrupted. Putting the earlier graph back.")
                self._undo_replacement()
            yield

    @contextmanager
    def replacing_graph(self) -> Iterator[None]:
        """Give the block a stopped server with no graph. If it fails, the earlier graph comes back."""
        with self.exclusive():
            self._end_displaced()
            self.stop()
            self.install()
            try:
                self.data.set_aside()
                yield
            except BaseException:
                self._undo_replacement()
                raise
            self.data.discard_old()
            self._clear_guide()

    def install(self) -> None:
        """Lay out the folder, with Browser and a password. What is there already is kept."""
        self.home.chmod(OWNER_ONLY)
        for folder in ("conf", "import", "logs"):
            (self.home / folder).mkdir(exist_ok=True)
        self.programs.unpack_browser()
        if self.data.has_accounts and not self.password_file.exists():
            log.warning("The password file was gone, so %s has a new password.", self.password_file)
            self.data.forget_accounts()
        if not self.data.has_accounts:
            self.password_file.touch(mode=0o600)
            self.password_file.write_text(secrets.token_hex(12))
            # The @ makes the tool read the file, which keeps the password out of the process list.
            failure = "Neo4j's password could not be set: {cause}."
            self.programs.admin("dbms", "set-initial-password", "@password", failure=failure)
        if not self.guide_file.exists():
            self._clear_guide()

    @cached_property
    def programs(self) -> "Neo4jPrograms":
        """Java and Neo4j's jars, checked and downloaded if need be."""
        from graphmir.graph.server.programs import Neo4jPrograms

        return Neo4jPrograms(self.home)

    @property
    def guide_file(self) -> Path:
        """The page that Browser opens at sign-in.

        It names samples and is served without a password, so it has a name that cannot be guessed.
        """
        token = hashlib.sha256(f"guide of {self._password()}".encode()).hexdigest()[:20]
        return self.home / "web" / "browser" / f"graphmir-{token}.html"

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        # One object for the folder, so that a restore can open a session on the server that it holds.
        return FileLock(self.home / "server.lock", is_singleton=True)

    def _clear_guide(self) -> None:
        """A guide names the samples of the graph that it was made from."""
        for guide in self.guide_file.parent.glob("graphmir-*.html"):
            guide.unlink()
        self.guide_file.write_text("<p>Run <code>graphmir browser</code> for a guide to this graph.</p>")

    def _end_servers(self, patience: float) -> bool:
        servers = self._servers()
        for server in servers:
            # A moved server would write its last checkpoint to where the workspace was.
            end(server.process, patience if self._is_in_place(server) else 0)
        self._remember(pid=None)
        return bool(servers)

    def _undo_replacement(self) -> None:
        self._end_servers(patience=0)
        self.data.put_back()

    def _servers(self) -> list[ServerProcess]:
        """The processes that serve this workspace, even if it has moved since their launch."""
        saved = State.read(self._state_file).pid
        return [
            server
            for server in server_processes()
            if server.works_in(self.home) or (server.process.pid == saved and server.has_lost_its_folder())
        ]

    def _is_in_place(self, server: ServerProcess) -> bool:
        return server.works_in(self.home) and server.opens_files_in(self.home)

    def _end_displaced(self) -> None:
        """A server whose workspace moved here, or away from here, would write into the wrong folder."""
        left_behind = [server for server in server_processes() if server.opens_files_in(self.home)]
        for server in (*self._servers(), *left_behind):
            if not self._is_in_place(server) and not ends_within(server.process, 0):
                log.info("Stopping the Neo4j of %s, which was moved or deleted.", server.launched_in.parent)
                end(server.process, patience=0)

    def _password(self) -> str:
        try:
            return self.password_file.read_text().strip()
        except FileNotFoundError:
            raise DatabaseError(
                f"The server's password file, {self.password_file}, is gone. Put it back, or run "
                "`graphmir db stop`: the next start sets a new password, and keeps the graph."
            ) from None

    def _address(self, state: State) -> Address:
        browser = f"http://localhost:{state.http_port}/browser/?dbms=bolt://neo4j@localhost:{state.bolt_port}"
        return Address(f"bolt://{LOOPBACK}:{state.bolt_port}", "neo4j", self._password(), "neo4j", browser)

    def _remember(self, **facts: Any) -> State:
        state = replace(State.read(self._state_file), **facts)
        state.write(self._state_file)
        return state

    def _start(self, heap: int | None) -> Address:
        self._end_displaced()
        state = self._remember(pid=None)
        heap = heap or usual_heap(state)
        with progress("Starting Neo4j"):
            process = self._start_on_free_ports(heap, (state.bolt_port, state.http_port))
        address = self._address(self._remember(pid=process.pid))
        workspace = shlex.quote(str(self.home.parent))
        log.info("Started Neo4j. It keeps running until: graphmir db stop --workspace %s", workspace)
        return address

    def _start_on_free_ports(self, heap: int, preferred: tuple[int, int]) -> psutil.Process:
        from graphmir.graph.server.ports import ANY_PORT, reserved_ports

        for _ in range(_PORT_ATTEMPTS):
            try:
                with reserved_ports(*preferred) as ports:
                    # A command that was interrupted while it waited has left its server starting.
                    process = self.process() or self._launch(heap, *ports)
                    self._await_answer(process)
                    return process
            except _PortTakenError:
                preferred = (ANY_PORT, ANY_PORT)
            except DatabaseError:
                self.stop()
                raise
        raise DatabaseError(
            f"Neo4j did not start: other programs took its ports {_PORT_ATTEMPTS} times in a row. "
            f"Its log is {self.log_file}."
        )

    def _launch(self, heap: int, bolt_port: int, http_port: int) -> psutil.Process:
        self.install()
        # The graph's files may have been swapped while no server ran.
        self.checks_file.unlink(missing_ok=True)
        state = self._remember(bolt_port=bolt_port, http_port=http_port, running_heap=heap)
        guide_path = self.guide_file.relative_to(self.home / "web").as_posix()
        (self.home / "conf" / "neo4j.conf").write_text(configuration(state, guide_path))
        server = [
            ENTRY_POINT,
            f"{HOME_OPTION}{self.home}",
            f"--config-dir={self.home / 'conf'}",
            "--console-mode",
        ]
        child = self.programs.launch([*java_options(heap), *server], self.log_file)
        process = psutil.Process(child.pid)
        # Without a waiting parent, a stopped server would linger as a zombie for as long as we run.
        Thread(target=child.wait, daemon=True).start()
        return process

    def _await_answer(self, process: psutil.Process) -> None:
        # Until the log says so, the port may be another program's, which must not be sent our password.
        deadline = time.monotonic() + _START_SECONDS
        while b" Started." not in self.log_file.read_bytes():
            if ends_within(process, POLL_SECONDS):
                raise self._failure_to_start()
            if time.monotonic() > deadline:
                raise DatabaseError(f"Neo4j did not start in {_START_SECONDS} s. Its log is {self.log_file}.")
        self._check_answer(self._address(State.read(self._state_file)))

    def _failure_to_start(self) -> DatabaseError:
        from graphmir.graph.server.programs import failure_cause

        output = self.log_file.read_text(errors="replace")
        kind = _PortTakenError if _PORT_TAKEN.search(output) else DatabaseError
        return kind(f"Neo4j did not start: {failure_cause(output)}. Its log is {self.log_file}.")

    def _check_answer(self, address: Address) -> None:
        """The log says "Started." even when the database could not be recovered."""
        import neo4j

        def ask() -> None:
            with (
                neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver,
                driver.session(database=address.database) as session,
            ):
                session.run("RETURN 1").consume()

        try:
            # The first query also loads the query engine, which is slow on a busy machine.
            within(4 * ANSWER_SECONDS, ask)
        except neo4j.exceptions.AuthError as error:
            raise DatabaseError(
                f"Neo4j refused the password in {self.password_file}. "
                "If you changed it, write the new one there."
            ) from error
        except (neo4j.exceptions.Neo4jError, neo4j.exceptions.DriverError, TimeoutError) as error:
            raise DatabaseError(
                f"Neo4j started, but could not open the graph: see {self.log_file.with_name('debug.log')}. "
                "Recovery after a crash needs free disk space, and may need more heap: "
                "`graphmir db start --heap 8g`. `graphmir db restore` puts a backup in its place."
            ) from error
