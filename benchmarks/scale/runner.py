"""Run every job, or those of the modules named, at both sizes, and print one Markdown table."""

import importlib
import multiprocessing
import pkgutil
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from joblib.externals.loky import get_reusable_executor

import benchmarks.scale
from graphmir.graph.server.managed import ManagedServer


def _jobs(module: str) -> dict:
    return getattr(importlib.import_module(f"benchmarks.scale.{module}"), "JOBS", {})


def _measure(module: str, job: str, factor: int, scratch: Path) -> str:
    """The work's seconds, and this process's largest resident memory while it ran, inputs included."""
    work = _jobs(module)[job](factor, scratch)
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.01):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    done.set()
    # This process would wait five minutes for joblib's idle workers.
    get_reusable_executor().shutdown(kill_workers=True)
    return f"{seconds:.1f} s, {max(sizes) / 1e9:.2f} GB"


def _in_a_fresh_process(module: str, job: str, factor: int) -> str:
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, spawn) as pool:
        try:
            return pool.submit(_measure, module, job, factor, Path(scratch)).result()
        finally:
            ManagedServer(scratch).stop()


def main(chosen: list[str]) -> None:
    found = [module.name for module in pkgutil.iter_modules(benchmarks.scale.__path__)]
    print("| Job | Usual size | Ten times |\n|---|--:|--:|")
    for module in chosen or sorted(set(found) - {"__main__", "runner"}):
        for job in _jobs(module):
            usual, tenfold = (_in_a_fresh_process(module, job, factor) for factor in (1, 10))
            print(f"| {job} | {usual} | {tenfold} |", flush=True)
