"""How long work reports on itself without printing: notes go to `log`, progress to a listener."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

log = logging.getLogger("graphmir")

Advance = Callable[[int], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Advance]:
    """Announce work of `total` steps, and yield the function that counts steps done."""
    show = listener.get()
    if show is None:
        yield lambda steps: None
    else:
        with show(label, total) as advance:
            yield advance
