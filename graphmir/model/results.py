"""What an analysis hands back to be stored."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Picture:
    """A drawn figure. `name` is its file's stem; `caption` explains it in the report."""

    name: str
    caption: str
    png: bytes
    svg: bytes


@dataclass(frozen=True, eq=False)
class Run:
    """One analysis. Saving it replaces the run of the same name.

    `name` is the command, with what it ran on after a colon: `predict`, `networks:BRCA`, `enrich:BRCA`.
    `command` is the shell command that computes it again, and `parameters` are JSON values.
    `findings` are whole sentences for a biologist, with which the report leads. `tables` and `pictures`
    are kept whole for the report and for later analyses; the first table is the one the command prints.

    `edges` become relationships. Each table has the columns below, where `mirna` is the node's name.
    Any further column becomes a property, as do `cohort` and `mature`, and each edge gets `run`.

    | Table | Columns | Becomes |
    |---|---|---|
    | `predicted` | mirna, disease | `PREDICTED` |
    | `similar_mirnas`, `similar_diseases` | first, second | `SIMILAR_TO` |
    | `rewired` | mirna, gene, cohort, mature | `REWIRED` |
    | `active` | mirna, cohort, mature | `ACTIVE_IN` |
    | `perturbs` | cohort, sample, mirna, mature, gene | `PERTURBS`, and its `Pair` |
    | `significant` | cohort, sample, significant | the property `Sample.significant` |
    """

    name: str
    command: str
    parameters: dict[str, Any] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    edges: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class RunRecord:
    """What a workspace remembers about a run. A change to anything in `needs` deletes the run.

    A need is a kind of source, `cohort:NAME`, or `run:NAME`.
    """

    name: str
    command: str
    parameters: dict[str, Any]
    findings: list[str]
    needs: list[str]
    version: str
    time: str
