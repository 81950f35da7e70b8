"""Options, progress and printing over `workflows`. Heavy imports happen only inside a command."""

import importlib
import pkgutil

from graphmir.cli import commands
from graphmir.cli.app import app

for _module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{_module.name}")


def main() -> None:
    """The `graphmir` command."""
    app(prog_name="graphmir")
