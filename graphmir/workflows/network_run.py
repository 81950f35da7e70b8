"""What `networks` stores: its tables, findings, figures and edges."""

from typing import Any

import numpy as np
import pandas as pd

from graphmir.analytics.confirmation import confirmation
from graphmir.analytics.dark_matter import DarkMatter, is_active
from graphmir.analytics.sample_networks import Networks
from graphmir.analytics.semantic import descendants
from graphmir.model.errors import InputError
from graphmir.model.results import Picture, Run
from graphmir.workflows.inputs import Inputs
from graphmir.workflows.network_findings import confirmation_findings, network_findings
from graphmir.workflows.options import command_line
from graphmir.workflows.paired import Settings
from graphmir.workflows.session import Session

KEEP = 200
DEFAULTS = Settings().parameters | {"keep": KEEP, "shuffle": True, "disease": None}
_MOST_PERTURBS = 10_000_000


def network_run(
    session: Session, inputs: Inputs, tumours: Networks, found: DarkMatter, parameters: dict[str, Any]
) -> Run:
    """The run `networks:NAME`. `parameters` are the options that it was computed with."""
    name, disease, mirnas = tumours.name, parameters["disease"], found.mirnas
    findings = network_findings(
        tumours, found, shuffle=parameters["shuffle"], reference=parameters["reference"]
    )
    extra = {}
    if disease:
        mirnas = mirnas.copy()
        mirnas.insert(
            mirnas.columns.get_loc("dark") + 1, "known", mirnas["node"].isin(known_mirnas(inputs, disease))
        )
        extra["confirmation"] = confirmation(mirnas)
        findings += confirmation_findings(extra["confirmation"], disease)
    active = mirnas[is_active(mirnas)].reset_index(drop=True)
    tables = {"activity": active, "edges": found.edges, **extra, "mirnas": mirnas, "pairs": found.pairs}
    edges = {"rewired": found.edges, "active": active, **_strongest(tumours, found, parameters["keep"])}
    derived = {"threshold": found.threshold if np.isfinite(found.threshold) else None}
    return Run(
        f"networks:{name}",
        _command(name, parameters),
        parameters | derived | ({"only_significant": True} if tumours.only_significant else {}),
        findings,
        tables,
        _pictures(inputs, name, tables, disease) if session.figures else [],
        {kind: _by_node(rows).assign(cohort=name) for kind, rows in edges.items()},
    )


def measured_pairs(run: Run) -> pd.DataFrame:
    """The `pairs` of a `networks` run, less those of genes that may not have been measured.

    Files of significant pairs vouch only for the genes that they name. The rest would pass for unperturbed.
    """
    pairs = run.tables["pairs"]
    if not run.parameters.get("only_significant"):
        return pairs
    return pairs[pairs["gene"].isin(pairs.loc[pairs["score"] > 0, "gene"])]


def _strongest(tumours: Networks, found: DarkMatter, keep: int | str) -> dict[str, pd.DataFrame]:
    """The `perturbs` and `significant` tables."""
    most = None if keep == "all" else int(keep)
    significant = round(found.pairs["score"].sum() * len(tumours.tumours))
    if (
        stored := min(significant, len(tumours.tumours) * (significant if most is None else most))
    ) > _MOST_PERTURBS:
        raise InputError(
            f"`--keep {keep}` would put about {stored:,} pairs in the graph, and the limit is "
            f"{_MOST_PERTURBS:,}. Keep fewer, and save them all with `--out FILE.parquet`."
        )
    parts, counts = zip(
        *(tumours.network(row, most) for row in tumours.each_tumour("Ranking pairs")), strict=True
    )
    names = tumours.samples["sample"].array[tumours.tumours]
    kept = pd.concat(parts, ignore_index=True)
    ends = tumours.pairs[["node", "mature", "gene"]].iloc[kept.pop("pair")].reset_index(drop=True)
    return {
        "perturbs": ends.join(kept).assign(sample=names.repeat([len(part) for part in parts])),
        "significant": pd.DataFrame({"sample": names, "significant": counts}),
    }


def _by_node(rows: pd.DataFrame) -> pd.DataFrame:
    """Printed tables name the form that was measured, and the graph names the node."""
    return rows.drop(columns="mirna", errors="ignore").rename(columns={"node": "mirna"})


def _command(cohort: str, parameters: dict[str, Any]) -> str:
    given = {option: value for option, value in parameters.items() if value != DEFAULTS[option]}
    words = [word for name in given.pop("source", []) for word in ("--source", name)]
    return command_line(
        "networks", cohort, *words, *([] if given.pop("shuffle", True) else ["--no-shuffle"]), **given
    )


def _pictures(
    inputs: Inputs, cohort: str, tables: dict[str, pd.DataFrame], disease: str | None
) -> list[Picture]:
    from graphmir.report.activity import activity_pictures
    from graphmir.report.basic_network import basic_network

    families = inputs.table("mirnas", ["name", "family"]).set_index("name")["family"]
    clusters = inputs.table("precursors", ["mirna", "cluster"]).dropna()
    drawn = [basic_network(edges, cohort) for _, edges in tables["edges"].groupby("network", sort=False)]
    mirnas = tables["activity"].assign(family=tables["activity"]["node"].map(families))
    return drawn + activity_pictures(mirnas, clusters, cohort, disease, tables.get("confirmation"))


def known_mirnas(inputs: Inputs, disease: str) -> set[str]:
    """The miRNAs that the loaded associations link to `disease` or to a disease below it in MeSH."""
    associations = inputs.table("associations", ["mirna", "disease"])
    if associations.empty:
        raise InputError("`--disease` needs known links. Load some with `graphmir load associations FILE`.")
    below = descendants(inputs.table("is_a"), disease)
    return set(associations.loc[associations["disease"].isin(below), "mirna"])
