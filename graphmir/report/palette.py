"""The colours of nodes and edges, the same in Neo4j Browser and on every page."""

# Where a node has several labels, the later one here wins: `MRNA` and `LncRNA` over `Gene`.
NODE_COLOURS = {
    "MiRNA": "#E69F00",
    "Disease": "#CC79A7",
    "Gene": "#8FB4CC",
    "MRNA": "#56B4E9",
    "LncRNA": "#2DBE96",
    "Pathway": "#F0E442",
    "Cohort": "#5B4B9A",
    "Sample": "#B3A6E3",
    "Pair": "#C9CDD3",
    "Precursor": "#F2CE85",
    "Mature": "#F7E0B0",
    "Family": "#C99A5B",
    "Cluster": "#D9BE9B",
    "Source": "#A9B0B8",
    "Run": "#5F6670",
}

# What was loaded is grey; what graphmir computed has a colour.
EDGE_COLOURS = {
    "ASSOCIATED_WITH": "#4A505A",
    "TARGETS": "#8A8F98",
    "IS_A": "#A5ABB6",
    "IN_PATHWAY": "#A5ABB6",
    "HAS_LOCUS": "#A5ABB6",
    "HAS_MATURE": "#A5ABB6",
    "IN_FAMILY": "#A5ABB6",
    "IN_CLUSTER": "#A5ABB6",
    "IN_COHORT": "#A5ABB6",
    "EXPRESSED_IN": "#A5ABB6",
    "IN_PAIR": "#A5ABB6",
    "USED": "#A5ABB6",
    "PREDICTED": "#D55E00",
    "SIMILAR_TO": "#009E73",
    "REWIRED": "#0072B2",
    "ACTIVE_IN": "#5B4B9A",
    "PERTURBS": "#B5548A",
}

_DARK_LABELS = ("Cohort", "Run")


def text_colour(label: str) -> str:
    """The colour of a caption that is written on a node with this label."""
    return "#FFFFFF" if label in _DARK_LABELS else "#1C1E21"
