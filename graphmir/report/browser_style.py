"""How Neo4j Browser draws the graph."""

from graphmir.report.palette import EDGE_COLOURS, NODE_COLOURS, text_colour

_DIAMETERS = {"MiRNA": 65, "Disease": 80, "Cohort": 80, "Sample": 65}
_WIDTHS = {"PREDICTED": 3, "REWIRED": 3, "ACTIVE_IN": 3, "SIMILAR_TO": 2, "PERTURBS": 2}


def style_rules() -> dict[str, dict[str, str]]:
    """Colours, sizes and captions, by selector."""
    rules = {
        "node": _node_style("#C9CDD3", "#1C1E21", 50) | {"border-width": "2px", "font-size": "10px"},
        "relationship": {
            "color": "#A5ABB6",
            "shaft-width": "1px",
            "font-size": "8px",
            "padding": "3px",
            "text-color-external": "#000000",
            "text-color-internal": "#FFFFFF",
            "caption": "<type>",
        },
    }
    for label, colour in NODE_COLOURS.items():
        rules[f"node.{label}"] = _node_style(colour, text_colour(label), _DIAMETERS.get(label, 50))
    for kind, colour in EDGE_COLOURS.items():
        rules[f"relationship.{kind}"] = {"color": colour, "shaft-width": f"{_WIDTHS.get(kind, 1)}px"}
    return rules


def style_sheet() -> str:
    """The rules as a GraSS file, in which captions are quoted."""
    lines = []
    for selector, rule in style_rules().items():
        quoted = {name: f'"{value}"' if name == "caption" else value for name, value in rule.items()}
        lines += [f"{selector} {{", *(f"  {name}: {value};" for name, value in quoted.items()), "}"]
    return "\n".join(lines) + "\n"


def _node_style(colour: str, text: str, diameter: int) -> dict[str, str]:
    return {
        "color": colour,
        "border-color": colour,
        "text-color-internal": text,
        "diameter": f"{diameter}px",
        "caption": "{name}",
    }
