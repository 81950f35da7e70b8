"""What every benchmark module shares. Each has `measure(data, scratch)`, which yields rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One job against one baseline, in seconds. `target` is the least ratio of `theirs` to `ours` wanted."""

    job: str
    baseline: str
    ours: float
    theirs: float
    target: float


def seconds(
    work: Callable[[], object], repeats: int = 3, before: Callable[[], object] | None = None
) -> float:
    """The best of `repeats` timings of `work`. `before` runs untimed ahead of each."""
    times = []
    for _ in range(repeats):
        if before:
            before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
