"""The graph model in one picture."""

import cmath
import math

from graphmir.report.palette import EDGE_COLOURS, NODE_COLOURS, text_colour

_RADIUS = 37
_PLACES = {
    "Disease": (150, 230),
    "MiRNA": (470, 230),
    "Gene": (790, 230),
    "Pathway": (790, 50),
    "Family": (240, 50),
    "Mature": (370, 50),
    "Precursor": (520, 50),
    "Cluster": (690, 50),
    "Cohort": (470, 430),
    "Sample": (630, 520),
    "Pair": (790, 430),
    "Run": (70, 520),
    "Source": (230, 520),
}
# Start, type, end, how far the line bows to one side, and where along it the label stands.
_EDGES = (
    ("MiRNA", "ASSOCIATED_WITH", "Disease", 40, 0.5),
    ("MiRNA", "PREDICTED", "Disease", -40, 0.5),
    ("MiRNA", "TARGETS", "Gene", -40, 0.5),
    ("MiRNA", "REWIRED", "Gene", 40, 0.5),
    ("MiRNA", "IN_FAMILY", "Family", 0, 0.74),
    ("MiRNA", "HAS_MATURE", "Mature", 0, 0.55),
    ("MiRNA", "HAS_LOCUS", "Precursor", 0, 0.4),
    ("Precursor", "IN_CLUSTER", "Cluster", 0, 0.47),
    ("Gene", "IN_PATHWAY", "Pathway", 0, 0.5),
    ("MiRNA", "ACTIVE_IN", "Cohort", 60, 0.62),
    ("MiRNA", "EXPRESSED_IN", "Cohort", -30, 0.45),
    ("Gene", "EXPRESSED_IN", "Cohort", 0, 0.72),
    ("MiRNA", "IN_PAIR", "Pair", 0, 0.72),
    ("Gene", "IN_PAIR", "Pair", 0, 0.5),
    ("Sample", "IN_COHORT", "Cohort", 0, 0.48),
    ("Sample", "PERTURBS", "Pair", 0, 0.48),
    ("Run", "USED", "Source", 0, 0.48),
)
# A node, a type that joins two of its kind, and the direction in degrees in which the loop hangs.
_LOOPS = (("Disease", "IS_A", 240), ("Disease", "SIMILAR_TO", 120), ("MiRNA", "SIMILAR_TO", 140))
_COMPUTED = ("PREDICTED", "SIMILAR_TO", "REWIRED", "ACTIVE_IN", "PERTURBS")


def model_svg() -> str:
    """Every label and relationship type in Browser's colours. What graphmir computes is drawn bold."""
    edges = [_edge(*edge) for edge in _EDGES] + [_loop(*loop) for loop in _LOOPS]
    lines, labels = zip(*edges, strict=True)
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="20 0 840 570" text-anchor="middle" '
            'font-family="Helvetica, Arial, sans-serif" dominant-baseline="central">',
            '<rect x="20" width="840" height="570" rx="8" fill="#FFFFFF"/>',
            *lines,
            *labels,
            *(_node(label) for label in _PLACES),
            "</svg>\n",
        ]
    )


def _centre(label: str) -> complex:
    return complex(*_PLACES[label])


def _rim(centre: complex, towards: complex) -> complex:
    return centre + (towards - centre) / abs(towards - centre) * (_RADIUS + 2)


def _points(*points: complex) -> str:
    return " ".join(f"{point.real:.0f},{point.imag:.0f}" for point in points)


def _node(label: str) -> str:
    x, y = _PLACES[label]
    return (
        f'<circle cx="{x}" cy="{y}" r="{_RADIUS}" fill="{NODE_COLOURS[label]}"/>'
        f'<text x="{x}" y="{y}" font-size="14" font-weight="bold" fill="{text_colour(label)}">{label}</text>'
    )


def _edge(start: str, kind: str, end: str, bow: float, along: float) -> tuple[str, str]:
    first, last = _centre(start), _centre(end)
    control = (first + last) / 2 + bow * 1j * (last - first) / abs(last - first)
    first, last = _rim(first, control), _rim(last, control)
    place = (1 - along) ** 2 * first + 2 * along * (1 - along) * control + along**2 * last
    return _arrow(kind, f"M{_points(first)} Q{_points(control, last)}", control, last), _label(kind, place)


def _loop(node: str, kind: str, degrees: float) -> tuple[str, str]:
    centre, outward = _centre(node), cmath.rect(115, math.radians(degrees))
    first, second = (centre + outward * cmath.rect(1, turn) for turn in (-0.25, 0.25))
    last = _rim(centre, second)
    path = f"M{_points(_rim(centre, first))} C{_points(first, second, last)}"
    return _arrow(kind, path, second, last), _label(kind, centre + outward * 0.95)


def _arrow(kind: str, path: str, control: complex, tip: complex) -> str:
    back = (control - tip) / abs(control - tip)
    head = _points(tip - 2 * back, tip + back * (10 + 5j), tip + back * (10 - 5j))
    colour, width = EDGE_COLOURS[kind], 3 if kind in _COMPUTED else 1.5
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        f'<polygon points="{head}" fill="{colour}"/>'
    )


def _label(kind: str, place: complex) -> str:
    look = f'fill="{EDGE_COLOURS[kind]}" font-weight="bold"' if kind in _COMPUTED else 'fill="#4A505A"'
    return (
        f'<text x="{place.real:.0f}" y="{place.imag:.0f}" font-size="11.5" {look} '
        f'stroke="#FFFFFF" stroke-width="7" stroke-linejoin="round" paint-order="stroke">{kind}</text>'
    )
