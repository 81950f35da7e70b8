"""Which edges were found to be as loaded, so that they are not compared again until somebody commits."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import neo4j

from graphmir.graph.connection import Connection

# All the edges of a part, or the part, a table and one of its columns.
Fact = tuple[str] | tuple[str, str, str]

# Community's `SHOW DATABASES` does not give the last commit's number, but a bookmark has it. That is
# PackStream: for each database 16 bytes of its id, and then an integer.
_IN_A_BOOKMARK = re.compile(rb"\xcc\x10(.{16})(?:([\x00-\x7f])|\xc9(.{2})|\xca(.{4})|\xcb(.{8}))", re.DOTALL)
_SYSTEM_DATABASE = (1).to_bytes(16)


class Checks:
    """Facts that held after one commit, kept in `file` for the next command.

    Only the managed server has such a file, because the layout of a bookmark belongs to its version.
    Without one, nothing is ever known.
    """

    def __init__(self, connection: Connection, file: Path | None) -> None:
        self._connection, self._file = connection, file

    def last_commit(self) -> int | None:
        """Its number. The connection's later reads wait until it is wholly applied."""
        if self._file is None:
            return None
        self._connection.transact_unguarded(lambda work: work.run("RETURN 1").consume(), write=False)
        return _highest_commit(self._connection.driver.execute_query_bookmark_manager)

    def known(self, commit: int | None) -> set[Fact]:
        """What is known to hold after this commit."""
        if self._file and commit is not None:
            with suppress(FileNotFoundError):
                noted = json.loads(self._file.read_bytes())
                return set(map(tuple, noted["facts"])) if noted["commit"] == commit else set()
        return set()

    def note(self, commit: int | None, facts: Iterable[Fact]) -> None:
        """Add what was found after `commit`, unless there has been another since."""
        if self._file and commit is not None and self.last_commit() == commit:
            noted = {"commit": commit, "facts": sorted(self.known(commit).union(facts))}
            # Other commands read the file without a lock. If it cannot be written, they only check again.
            with suppress(OSError):
                scratch = self._file.with_suffix(f".{uuid4().hex}")
                scratch.write_text(json.dumps(noted))
                scratch.replace(self._file)


def _highest_commit(bookmarks: neo4j.api.BookmarkManager) -> int | None:
    numbers = [
        int.from_bytes(b"".join(number))
        for bookmark in bookmarks.get_bookmarks()
        for database, *number in _IN_A_BOOKMARK.findall(b64decode(bookmark.removeprefix("FB:")))
        if database != _SYSTEM_DATABASE
    ]
    return max(numbers, default=None)
