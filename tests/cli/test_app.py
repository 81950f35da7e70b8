"""What every command shares: help, start-up, completion and printing."""

import json
import os
import subprocess
import sys

import pytest

from graphmir.workflows.workspace import Workspace
from scripts.document_commands import PAGE, commands, page


@pytest.mark.parametrize("path", [context.command_path for context in commands()])
def test_each_command_has_an_example_and_a_method(cli, path):
    words = path.split()[1:]
    assert f"Example:\n    {path}" in cli(*words, "--help").output
    method = getattr(Workspace, "_".join(words), None) or getattr(Workspace, words[0])
    assert method.__doc__


def test_the_reference_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run python scripts/document_commands.py"


def test_help_imports_nothing_heavy():
    check = "import sys, graphmir.cli; print({'numpy', 'pandas', 'neo4j', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_the_shell_completes_commands():
    asking = {"_GRAPHMIR_COMPLETE": "bash_complete", "COMP_WORDS": "graphmir load co", "COMP_CWORD": "2"}
    answer = subprocess.check_output([sys.executable, "-m", "graphmir"], env=os.environ | asking, text=True)
    assert answer.split() == ["plain,cohort"]


def test_a_load_accounts_for_its_rows_in_every_format(graph, cli, tmp_path, workspace):
    file = tmp_path / "pairs.tsv"
    file.write_text("mirna\tdisease\nhsa-mir-9001\tAlpha\nhsa-mir-9002\tBeta\nmmu-mir-9001\tAlpha\n")
    counts = {"source": "pairs", "kind": "associations", "read": 3, "kept": 2, "skipped": 1}

    dry = cli("load", "associations", file, "--dry-run", "--format", "json")
    assert json.loads(dry.stdout) == [counts]
    assert not graph.store.sources()

    loaded = cli("load", "associations", file)
    assert loaded.stdout == "source\tkind\tread\tkept\tskipped\npairs\tassociations\t3\t2\t1\n"
    assert "1 skipped: another species (first: pairs.tsv, line 4: 'mmu-mir-9001')" in loaded.stderr
    assert "Next: graphmir predict" in loaded.stderr
    skipped = workspace / "results" / "skipped" / "pairs.tsv"
    assert skipped.read_text().splitlines()[1] == "pairs.tsv\t4\tanother species\tmmu-mir-9001"

    again = cli("load", "associations", file, "--format", "table")
    assert again.stdout.splitlines()[-1].split() == [str(value) for value in counts.values()]
    assert "nothing changed" in again.stderr

    file.write_text("not a table of pairs")
    assert "pairs.tsv" in cli("load", "associations", file, fails=True).stderr
    assert len(graph.store.table("associations")) == 2

    assert "Loaded: pairs" in cli("unload", "pears", fails=True).stderr
    cli("unload", "pairs")
    assert not skipped.exists()
