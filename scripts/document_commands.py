"""Write docs/commands.md from the commands' own help: `python scripts/document_commands.py`."""

from collections.abc import Iterator
from pathlib import Path

import click

from graphmir.cli import app

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"

INTRODUCTION = """<!-- Written by scripts/document_commands.py from the commands' help. -->
# Commands

Results go to stdout: a table on a terminal, and TSV at full precision in a pipe. Notes, progress and errors go to
stderr. A command that fails exits with 1, or with 2 for a wrong option. In TSV and CSV, text that a spreadsheet would
run as a formula gets a leading apostrophe; JSON is exact. Names are forgiving (`miR-21`, `breast cancer`).

| Shared option | |
|---|---|
| `--workspace DIR` | The folder with the database and results. Default: `GRAPHMIR_WORKSPACE`, else one for each user |
| `--format table\\|tsv\\|csv\\|json` | On commands that print a table |
| `--figures DIR`, `--no-figures` | On commands that draw. Figures are PNG and SVG, by default in the workspace's `results` |
| `--scheduler ADDRESS` | On commands with folds, permutations or cohorts: send them to a [Dask cluster](performance.md#more-than-one-machine) |

For shell completion, add one line to your shell's start-up file:

```sh
eval "$(_GRAPHMIR_COMPLETE=bash_source graphmir)"    # ~/.bashrc
eval "$(_GRAPHMIR_COMPLETE=zsh_source graphmir)"     # ~/.zshrc
_GRAPHMIR_COMPLETE=fish_source graphmir | source     # ~/.config/fish/config.fish
```
"""

_SHARED = ("--workspace", "--format", "--figures", "--no-figures", "--scheduler")


def commands(parent: click.Context | None = None) -> Iterator[click.Context]:
    """A context for each command that is not a group."""
    parent = parent or click.Context(app, info_name="graphmir", show_default=True)
    assert isinstance(parent.command, click.Group)
    for name, command in sorted(parent.command.commands.items()):
        context = click.Context(command, parent, name)
        yield from commands(context) if isinstance(command, click.Group) else [context]


def _section(context: click.Context) -> str:
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    examples = [line.strip() for line in (command.epilog or "").splitlines()[2:]]
    records = [record for option in command.params if (record := option.get_help_record(context))]
    rows = [
        "| `{}` | {} |".format(*(" ".join(cell.split()).replace("|", "\\|") for cell in record))
        for record in records
        if record[0].startswith("-") and record[0].split()[0] not in _SHARED
    ]
    text = "\n".join(line.strip() for line in (command.help or "").replace("\b", "").splitlines()).strip()
    parts = [f"## {context.command_path.removeprefix('graphmir ')}", text]
    parts.append("\n".join(["```sh", f"# {usage}", *examples, "```"]))
    if rows:
        parts.append("\n".join(["| Option | |", "|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


def page() -> str:
    """The whole reference."""
    return "\n".join([INTRODUCTION, *map(_section, commands())])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
