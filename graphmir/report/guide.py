"""What Neo4j Browser is given: the guide, the style and the favourites."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from zipfile import ZipFile

from graphmir.report.model_picture import model_svg
from graphmir.report.pages.render import render
from graphmir.report.palette import EDGE_COLOURS, NODE_COLOURS, text_colour

_DIAMETERS = {"MiRNA": 65, "Disease": 80, "Cohort": 80, "Sample": 65}
_WIDTHS = {"PREDICTED": 3, "REWIRED": 3, "ACTIVE_IN": 3, "SIMILAR_TO": 2, "PERTURBS": 2}


@dataclass(frozen=True)
class Question:
    """A library query, ready to run. `cypher` is None where the graph has no value for a parameter."""

    name: str
    topic: str
    title: str
    about: str
    cypher: str | None


def guide_page(questions: Sequence[Question], counts: dict[str, int]) -> str:
    """The slides for `:play`. They also read as a plain page. `counts` are the graph's relationships by type."""
    topics: dict[str, list[Question]] = {}
    for question in questions:
        topics.setdefault(question.topic, []).append(question)
    picture = base64.b64encode(model_svg().encode()).decode()
    return render("guide.html", topics=topics, counts=counts, picture=picture)


def style_sheet() -> str:
    """Colours, sizes and captions, in Browser's GraSS."""
    rules = {
        "node": _node_style("#C9CDD3", "#1C1E21", 50) | {"border-width": "2px", "font-size": "10px"},
        "relationship": {
            "color": "#A5ABB6",
            "shaft-width": "1px",
            "font-size": "8px",
            "padding": "3px",
            "text-color-external": "#000000",
            "text-color-internal": "#FFFFFF",
            "caption": '"<type>"',
        },
    }
    for label, colour in NODE_COLOURS.items():
        rules[f"node.{label}"] = _node_style(colour, text_colour(label), _DIAMETERS.get(label, 50))
    for kind, colour in EDGE_COLOURS.items():
        rules[f"relationship.{kind}"] = {"color": colour, "shaft-width": f"{_WIDTHS.get(kind, 1)}px"}
    return "".join(
        f"{selector} {{\n" + "".join(f"  {name}: {value};\n" for name, value in rule.items()) + "}\n"
        for selector, rule in rules.items()
    )


def favourites_archive(questions: Sequence[Question]) -> bytes:
    """A zip that Browser imports as favourites, one folder a topic. It names each by its first comment."""
    archive = io.BytesIO()
    with ZipFile(archive, "w") as files:
        for one in questions:
            if one.cypher:
                files.writestr(f"{one.topic}/{one.name}.cypher", f"// {one.title}\n{one.cypher}\n")
    return archive.getvalue()


def _node_style(colour: str, text: str, diameter: int) -> dict[str, str]:
    return {
        "color": colour,
        "border-color": colour,
        "text-color-internal": text,
        "diameter": f"{diameter}px",
        "caption": '"{name}"',
    }
