"""Faults in the middle of a write, on a real server of this module's own with the smallest heap.

`GRAPHMIR_KILLS` sets how many random kills are tried in batches; `make faults` tries 50. A fifth as many
are tried in writes that fit one transaction.
"""

import itertools
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pandas as pd
import psutil
import pytest

from graphmir.graph.connection import connect
from graphmir.graph.server.managed import ManagedServer
from graphmir.graph.storage import journal
from graphmir.graph.storage.format_and_lock import read_state
from graphmir.model.errors import DatabaseError
from graphmir.workflows.core.session import Session
from graphmir.workflows.loading.load import load, unload
from graphmir.workflows.prediction.predict import predict

pytestmark = pytest.mark.slow

ACTIONS = ("load", "unload", "predict")
VICTIMS = ("client", "ctrl-c", "server")
# The first three cover each action and each victim once; the first nine, every combination.
ROUND = [(ACTIONS[(at + at // 3) % 3], VICTIMS[at % 3]) for at in range(9)]
COUNT = int(os.environ.get("GRAPHMIR_KILLS", 3))
KILLS = [
    (size, seed, *kill)
    for size, count in (("batches", COUNT), ("one transaction", -(-COUNT // 5)))
    for seed, kill in enumerate(itertools.islice(itertools.cycle(ROUND), count))
]
# The known pairs on a square grid, and how many predictions are kept for each disease.
SIZES = {"batches": (4000, 180, "all"), "one transaction": (3000, 100, 20)}


def pairs(count, seed, second="disease", width=150):
    cells = np.random.default_rng(seed).choice(width * width, count, replace=False)
    names = {
        "mirna": [f"hsa-mir-{90000 + n}" for n in cells // width],
        second: [f"X{n}" for n in cells % width],
    }
    return pd.DataFrame(names)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("NEO4J_URI", "GRAPHMIR_HEAP"):
            patch.delenv(variable, raising=False)
        managed = ManagedServer(tmp_path_factory.mktemp("faults"))
        managed.start(heap="128m")
        yield managed
        managed.stop(patience=0)


class Study:
    """Pairs and their predictions on the server, and the three commands that change them."""

    def __init__(self, server, folder, size):
        count, width, self.keep = SIZES[size]
        self.workspace, self.folder, self.rehearsed = server.home.parent, folder, {}
        for seed, name in enumerate(("old", "new")):
            pairs(count, seed, width=width).to_csv(folder / f"{name}.csv", index=False)

    def opened(self):
        return Session(self.workspace, figures=False)

    def state(self):
        """The sources and runs that the graph claims, beside the edges and nodes that it has."""
        with self.opened() as session:
            read = session.connection.read
            edges = read("MATCH (a) RETURN a.name, [(a)-[r]->(b) | [type(r), b.name, r.score]]")
            return (
                {name: source.checksum for name, source in session.store.sources().items()},
                {name: run.parameters for name, run in session.store.runs().items()},
                sorted(str([start, edge]) for start, own in edges for edge in own),
                read("RETURN COUNT { () }, EXISTS { (n:Source|Run WHERE n.writing) }")[0].values(),
            )

    def reset(self):
        with self.opened() as session:
            load(session, "associations", self.folder / "old.csv", name="pairs")
            predict(session, method="wbnpmd", beta=-0.1, keep=self.keep)

    def act(self, action):
        with self.opened() as session:
            if action == "load":
                load(session, "associations", self.folder / "new.csv", name="pairs")
            elif action == "unload":
                unload(session, "pairs")
            else:
                predict(session, method="wbnpmd", beta=-0.5, keep=self.keep)

    def rehearsal(self, action):
        """The seconds that an undisturbed action takes, and the states before and after it."""
        if action not in self.rehearsed:
            self.reset()
            old, start = self.state(), time.perf_counter()
            self.act(action)
            self.rehearsed[action] = time.perf_counter() - start, old, self.state()
        return self.rehearsed[action]

    def start_writing(self, action, size):
        """Start the command, and return its process once it is seen to write."""
        arguments = {
            "load": ["load", "associations", self.folder / "new.csv", "--name", "pairs"],
            "unload": ["unload", "pairs"],
            "predict": ["predict", "--method", "wbnpmd", "--beta", "-0.5", "--keep", str(self.keep)],
        }[action]
        client = subprocess.Popen(
            [sys.executable, "-m", "graphmir", "--workspace", self.workspace, *arguments],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            # A test run in the background inherits an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        locking = "SHOW TRANSACTIONS YIELD activeLockCount WHERE activeLockCount > 50 RETURN 1"
        with closing(connect(self.workspace)) as unguarded:
            while not (read_state(unguarded.read).journal if size == "batches" else unguarded.read(locking)):
                assert client.poll() is None, client.stderr.read()
                time.sleep(0.03)
        return client


@pytest.fixture(scope="module")
def studies(server, tmp_path_factory):
    return {size: Study(server, tmp_path_factory.mktemp("pairs"), size) for size in SIZES}


@pytest.mark.parametrize(("size", "seed", "action", "victim"), KILLS)
def test_a_kill_leaves_the_old_graph_or_the_new(server, studies, size, seed, action, victim, caplog):
    study = studies[size]
    seconds, old, new = study.rehearsal(action)
    study.reset()
    client = study.start_writing(action, size)
    time.sleep(seconds / 2 * random.Random(seed).random() ** 2)
    if victim == "server":
        server.process().kill()
    else:
        client.send_signal(signal.SIGKILL if victim == "client" else signal.SIGINT)
    assert "Traceback" not in client.communicate(timeout=120)[1]

    if size == "one transaction":
        with study.opened() as session:
            session.store.write(
                lambda: None
            )  # A commit that outlives its client holds the lock until it ends.
    after = study.state()
    assert new != old
    assert after in (old, new)
    finished = ", finished by the next command" if "cut short" in caplog.text else ""
    print(f"{action} in {size}, {victim}: the graph was wholly {'old' if after == old else 'new'}{finished}")


@pytest.mark.parametrize("count", [4000, 30_000])
def test_two_loads_of_one_source_at_once_leave_one_of_them(server, count):
    tables = [pairs(count, seed, "gene", width=300) for seed in (1, 2)]

    def load_one(table):
        with Session(server.home.parent) as session:
            load(session, "targets", table, name="race")

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(load_one, tables))
    with Session(server.home.parent) as session:
        found = session.connection.read("MATCH (m)-[:TARGETS]->(g) RETURN collect([m.name, g.name])")[0][0]
        assert sorted(found) in [sorted(table.to_numpy().tolist()) for table in tables]
        unload(session, "race")


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="only Linux limits another process's files")
def test_a_full_disk_loses_nothing_and_needs_no_repair(server, studies):
    study = studies["one transaction"]
    _, old, new = study.rehearsal("load")
    study.reset()
    # No file of the server's can grow, as on a full disk; this needs no privileges.
    server.process().rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
    with pytest.raises(DatabaseError, match="disk"):
        study.act("load")
    assert study.state() == old
    study.act("load")
    assert study.state() == new


def test_work_that_outgrows_its_transaction_goes_on_in_batches(server, monkeypatch):
    # On the smallest heap, Java itself runs out before Neo4j's limit on transactions refuses.
    server.start(heap="320m")
    ways, commit = [], journal.Writer.commit
    monkeypatch.setattr(journal, "_SHARE_FOR_ONE_TRANSACTION", 100)
    monkeypatch.setattr(journal.Writer, "commit", lambda *given: (ways.append(given[-1]), commit(*given)))
    with Session(server.home.parent) as session:
        load(session, "targets", pairs(300_000, 3, "gene", width=600))
        assert ways == [False, True]
        assert len(session.store.table("targets")) == 300_000
