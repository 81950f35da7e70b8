"""Run every benchmark, or those named, and print one Markdown table of ratios."""

import importlib
import logging
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

import benchmarks


def main(chosen: list[str]) -> None:
    logging.disable(logging.WARNING)
    data = Path(os.environ.get("GRAPHMIR_DATA", "../shared/data")).resolve()
    if not data.is_dir():
        sys.exit(f"There is no real data in {data}. Set GRAPHMIR_DATA.")
    found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.ispkg]
    print("| Job | Baseline | Baseline (s) | graphmir (s) | Ratio | Target |\n|---|---|--:|--:|--:|--:|")
    for name in chosen or sorted(set(found) - {"__main__"}):
        module = importlib.import_module(f"benchmarks.{name}")
        if hasattr(module, "measure"):
            with tempfile.TemporaryDirectory() as scratch:
                for row in module.measure(data, Path(scratch)):
                    print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
