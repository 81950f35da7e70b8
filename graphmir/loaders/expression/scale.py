"""What an expression file's numbers are, and their way to log2."""

import numpy as np
from numpy.typing import NDArray

from graphmir.loaders.expression.expression import Expression
from graphmir.model.errors import InputError

COUNTS, PER_MILLION, LOG2 = SCALES = ("counts", "per-million", "log2")
ROLES = ("mirna", "mrna", "lncrna")

# No library has 2^35 reads, so no logarithm is larger.
LARGEST_LOG2 = 35
# Per-million values add up to a million at most, give or take rounding. FPKM can reach a few times that.
LARGEST_PER_MILLION_SUM = 3e6

_SPELLINGS = {"count": COUNTS, "per million": PER_MILLION, "per_million": PER_MILLION} | dict.fromkeys(
    ("cpm", "rpm", "tpm", "fpkm", "rpkm"), PER_MILLION
)


def chosen_scales(option: str | None) -> dict[str, str]:
    """`--scale log2`, or `--scale mirna=counts,mrna=log2`, by role."""
    chosen: dict[str, str] = {}
    for part in option.lower().split(",") if option else []:
        role, _, scale = (text.strip() for text in part.rpartition("="))
        scale = _SPELLINGS.get(scale, scale)
        if scale not in SCALES or role not in ("", *ROLES):
            raise InputError(
                f"--scale: cannot use {part.strip()!r}. Give one of {', '.join(SCALES)}, "
                "or one for each file, as in mirna=counts,mrna=log2."
            )
        chosen = chosen | {role: scale} if role else dict.fromkeys(ROLES, scale) | chosen
    return chosen


def scale_of(expression: Expression, role: str, chosen: str | None) -> str:
    """The `chosen` scale, else the format's, else the one that the values show. The values must fit it."""
    values = expression.values
    lowest, highest = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    scale = chosen or expression.scale or _detect(expression, lowest, highest)
    if scale != LOG2 and lowest < 0:
        fault, cause = values == lowest, f"is negative, which {scale} values cannot be"
    elif scale == LOG2 and max(highest, -lowest) > 2 * LARGEST_LOG2:
        fault, cause = np.abs(values) == max(highest, -lowest), "is too large for a log2 value"
    else:
        return scale
    row, column = np.argwhere(fault)[0]
    feature = expression.features.iloc[row]
    raise InputError(
        f"{feature['file']}, line {feature['line']}: {values[row, column]:g} ({feature['typed']} in "
        f"{expression.samples[column]}) {cause}. Correct it, leave a missing value empty, or say what "
        f"the values are with --scale {role}=..."
    )


def library_sizes(values: NDArray[np.float32]) -> NDArray[np.float64]:
    """Each sample's total, without its missing values."""
    return values.sum(axis=0, dtype=np.float64, where=~np.isnan(values))


def to_log2(values: NDArray[np.float32], library: NDArray[np.float64] | None) -> None:
    """log2(per million + 1), in place. With `library`, the values are counts."""
    if library is not None:
        values *= (1e6 / library).astype(np.float32)
    values += 1
    np.log2(values, out=values)


def _detect(expression: Expression, lowest: float, highest: float) -> str:
    values = expression.values
    some = values[:: len(values) // 2000 + 1]
    some = some[some > 0]
    whole = np.count_nonzero(some == np.floor(some)) / max(len(some), 1)
    if highest <= LARGEST_LOG2:
        return COUNTS if whole == 1 and lowest >= 0 else LOG2
    if 0.5 < whole < 1 and highest < 1000:
        raise InputError(
            f"{expression.name}: most values are whole and none reaches 1000, so the point in values such as "
            f"{some[some != np.floor(some)][0]:.3f} may separate thousands. Save the file without "
            "separators, or say what the values are with --scale."
        )
    # RSEM and Salmon estimate counts, which need not be whole.
    return (
        COUNTS if whole > 0.5 or np.median(library_sizes(values)) > LARGEST_PER_MILLION_SUM else PER_MILLION
    )
