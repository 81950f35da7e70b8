"""What the managed server is set to: its ports, its heap and its configuration file."""

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from graphmir.graph.server.browser_style import style_rules
from graphmir.graph.waiting import LOCK_MINUTES
from graphmir.model.errors import InputError

LOOPBACK = "127.0.0.1"
HOSTS = ("localhost", LOOPBACK)
LEAST_HEAP_MEGABYTES = 128
# Large writes go in batches that fit in this, so several workspaces can run on a laptop.
DEFAULT_HEAP_MEGABYTES = 2048


@dataclass
class State:
    """What a workspace remembers of its server. Heaps are in megabytes.

    `pid` is set only once that process has answered a query.
    """

    bolt_port: int = 7687
    http_port: int = 7474
    chosen_heap: int | None = None
    running_heap: int | None = None
    pid: int | None = None

    @classmethod
    def read(cls, file: Path) -> Self:
        """The saved state. All of it can be chosen again, so a missing or damaged file is no error."""
        try:
            return cls(**json.loads(file.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return cls()

    def write(self, file: Path) -> None:
        """Save in one step, because other commands read the file without a lock."""
        partial = file.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(self)))
        partial.replace(file)


def heap_megabytes(text: str) -> int:
    """A size such as `4g`, `1.5GB` or `512m`."""
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])i?b?", str(text).strip().lower())
    megabytes = round(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if megabytes < LEAST_HEAP_MEGABYTES:
        raise InputError(
            f"{text!r} is not a heap that Neo4j can run in. "
            f"Give --heap or GRAPHMIR_HEAP a size such as 4g or 512m, of at least {LEAST_HEAP_MEGABYTES}m."
        )
    return megabytes


def usual_heap(state: State) -> int:
    """That of `GRAPHMIR_HEAP`, else the one that was last chosen, else the default."""
    if from_environment := os.environ.get("GRAPHMIR_HEAP"):
        return heap_megabytes(from_environment)
    return state.chosen_heap or DEFAULT_HEAP_MEGABYTES


def java_options(heap: int) -> list[str]:
    """Java's settings for a server that does bulk work on a few cores, and often lives for minutes."""
    return [
        f"-Xmx{heap}m",
        # A server that has truly run out of memory is in no known state; the next command recovers it.
        "-XX:+ExitOnOutOfMemoryError",
        # The default collector takes a fifth of a large write. This one is slow while its heap is growing.
        "-XX:+UseParallelGC",
        "-XX:InitialRAMPercentage=25",
        # Neo4j refuses transactions past 70% of the heap, so the old generation must hold more than that.
        "-XX:NewRatio=5",
        # Neo4j's classes take 130 MB, and each growth of their space would cost a full collection.
        "-XX:MetaspaceSize=256m",
        # What outlives one collection is mostly a transaction's, and would be copied again and again.
        "-XX:MaxTenuringThreshold=1",
        "-XX:InitialTenuringThreshold=1",
        # Inlining less halves the compiler's work, which otherwise fills a core for the first minute.
        "-XX:MaxInlineLevel=4",
        "-XX:FreqInlineSize=100",
        "-XX:InlineSmallCode=1000",
    ]


def configuration(state: State, guide_path: str) -> str:
    """The text of neo4j.conf. At sign-in, Browser applies our style and opens the guide at `guide_path`."""
    guide = f"http://localhost:{state.http_port}/{guide_path}"
    # Given by address, the style would arrive at any time, and its frame could cover the guide's.
    style = json.dumps(style_rules())
    ours = " ".join(f"{scheme}://{host}:{state.bolt_port}" for scheme in ("ws", "http") for host in HOSTS)
    # Left alone, Browser asks three outside hosts for scripts and fonts.
    policy = (
        f"default-src 'self'; connect-src 'self' http://localhost:{state.http_port} {ours}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
        "object-src 'none'; frame-ancestors 'none'"
    )
    settings = {
        "server.default_listen_address": LOOPBACK,
        "server.bolt.listen_address": f":{state.bolt_port}",
        "server.bolt.advertised_address": f"localhost:{state.bolt_port}",
        "server.http.listen_address": f":{state.http_port}",
        "server.http.advertised_address": f"localhost:{state.http_port}",
        # The HTTP port answers any origin: without a password, any web page could write to the graph.
        "dbms.security.auth_enabled": "true",
        "dbms.security.http_static_content_security_policy_header": policy,
        # Unset, LOAD CSV reads any file of the user's.
        "server.directories.import": "import",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "browser.post_connect_cmd": f"style {style}; play {guide}",
        "db.lock.acquisition.timeout": f"{LOCK_MINUTES}m",
        # The default makes every stop wait ten seconds.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
        # With the defaults, transaction logs grow to ten times the size of the store.
        "db.tx_log.rotation.size": "16M",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.tx_log.preallocate": "false",
        "db.checkpoint.interval.time": "5s",
        "db.checkpoint.iops.limit": "-1",
    }
    lines = "".join(f"{name}={value}\n" for name, value in settings.items())
    return f"# graphmir writes this file at every start.\n{lines}"
