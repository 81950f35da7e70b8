"""Which nodes and relationships each table becomes. The writer and the pulls both follow this."""

from dataclasses import dataclass

import pandas as pd

from graphmir.model.cohort import Cohort

NODE_LABELS = {
    "mirnas": "MiRNA",
    "precursors": "Precursor",
    "matures": "Mature",
    "diseases": "Disease",
    "genes": "Gene",
    "pathways": "Pathway",
}

# Nodes that are only a name, and the table and column that name them.
GROUP_LABELS = {"mirnas": ("family", "Family"), "precursors": ("cluster", "Cluster")}

GENE_LABELS = {"mrna": "MRNA", "lncrna": "LncRNA"}


@dataclass(frozen=True)
class End:
    """One end of a relationship: the node's label, and the columns that hold its key."""

    label: str
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Link:
    """A relationship type. A table's other columns become its properties."""

    type: str
    start: End
    end: End

    @property
    def columns(self) -> list[str]:
        return [*self.start.columns, *self.end.columns]


def _link(start: str, kind: str, end: str) -> Link:
    """`_link("MiRNA mirna", "TARGETS", "Gene gene")`: each end is its label, then its columns."""
    first, second = (End(label, tuple(columns)) for label, *columns in (start.split(), end.split()))
    return Link(kind, first, second)


# Tables whose rows are relationships.
TABLE_LINKS = {
    "is_a": _link("Disease child", "IS_A", "Disease parent"),
    "associations": _link("MiRNA mirna", "ASSOCIATED_WITH", "Disease disease"),
    "targets": _link("MiRNA mirna", "TARGETS", "Gene gene"),
    "memberships": _link("Gene gene", "IN_PATHWAY", "Pathway pathway"),
}

# Relationships that two columns of miRBase's node tables spell out.
MIRBASE_LINKS = {
    "mirnas": [_link("MiRNA name", "IN_FAMILY", "Family family")],
    "precursors": [
        _link("MiRNA mirna", "HAS_LOCUS", "Precursor name"),
        _link("Precursor name", "IN_CLUSTER", "Cluster cluster"),
    ],
    "matures": [_link("MiRNA mirna", "HAS_MATURE", "Mature name")],
}

IN_COHORT = _link("Sample cohort sample", "IN_COHORT", "Cohort cohort")
MIRNA_EXPRESSED = _link("MiRNA name", "EXPRESSED_IN", "Cohort cohort")
GENE_EXPRESSED = _link("Gene name", "EXPRESSED_IN", "Cohort cohort")

RESULT_LINKS = {
    "predicted": _link("MiRNA mirna", "PREDICTED", "Disease disease"),
    "similar_mirnas": _link("MiRNA first", "SIMILAR_TO", "MiRNA second"),
    "similar_diseases": _link("Disease first", "SIMILAR_TO", "Disease second"),
    "rewired": _link("MiRNA mirna", "REWIRED", "Gene gene"),
    "active": _link("MiRNA mirna", "ACTIVE_IN", "Cohort into"),
    "perturbs": _link("Sample cohort sample", "PERTURBS", "Pair pair"),
}
PAIR_LINKS = (_link("MiRNA mirna", "IN_PAIR", "Pair name"), _link("Gene gene", "IN_PAIR", "Pair name"))
USED = _link("Run of", "USED", "Source source")


def cohort_node(cohort: Cohort) -> pd.DataFrame:
    """The properties of a `Cohort` node, as one row."""
    normals = int(cohort.is_normal.sum())
    row = {"name": cohort.name, "normals": normals, "tumours": len(cohort.samples) - normals}
    row |= {f"{name}_scale": assay.scale for name, assay in cohort.assays.items()}
    if cohort.networks and cohort.networks.normals:
        row["reference_normals"] = cohort.networks.normals
    return pd.DataFrame([row])


def sample_nodes(cohort: str, samples: pd.DataFrame) -> pd.DataFrame:
    """The properties of a cohort's `Sample` nodes."""
    return samples.rename(columns={"sample": "name"}).assign(cohort=cohort)
