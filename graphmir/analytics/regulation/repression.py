"""Repression: whether a miRNA is more anticorrelated with its own targets than with other genes, and than
other miRNAs are with them. It needs no normals."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from graphmir.analytics.arrays import Floats, Indices, Mask, Singles
from graphmir.analytics.expression.batches import remove_batches
from graphmir.analytics.expression.detection import is_expressed_in_either
from graphmir.analytics.multiple_testing import false_discovery_rates
from graphmir.analytics.networks.pairs import link_targets
from graphmir.analytics.regulation.damping import damped, normal_scores
from graphmir.analytics.regulation.target_vectors import FEWEST_TARGETS, target_vectors, target_weights
from graphmir.model.cohort import Assay, Cohort
from graphmir.model.errors import AnalysisError

FEWEST_SAMPLES = 10
# Only an abundant miRNA can occupy enough sites to repress, so the others would just dilute the FDR.
MOST_ABUNDANT = 100
# What a miRNA without context++ scores counts for in the FDR, where others have them.
_UNSCORED_WEIGHT = 0.1
_SAME_TARGETS = 0.7


@dataclass(frozen=True, eq=False)
class Repression:
    """A cohort made ready for the test.

    `mirnas` and `genes` are the expressed molecules' normal scores. `tested` (`mirna node mature targets
    abundance scored`) is indexed by row of `mirnas`, and `vectors` has a row for each of its own. `weights`
    are those of `target_weights`.
    """

    samples: pd.Series
    mirnas: Singles
    genes: Singles
    tested: pd.DataFrame
    weights: pd.DataFrame
    vectors: Singles

    @classmethod
    def of(cls, cohort: Cohort, targets: pd.DataFrame) -> "Repression":
        """`targets` has `mirna mature gene score`. Samples are ranked within their tissue."""
        if not {"mirna", "mrna"} <= cohort.assays.keys():
            raise AnalysisError(
                f"Repression needs both miRNA and mRNA expression, which {cohort.name} lacks."
            )
        if (size := len(cohort.samples)) < FEWEST_SAMPLES:
            raise AnalysisError(
                f"Cohort {cohort.name} has {size} samples; repression needs {FEWEST_SAMPLES}."
            )
        mirnas, mirna_scores = _expressed(cohort.assays["mirna"], cohort)
        genes, gene_scores = _expressed(cohort.assays["mrna"], cohort)
        weights = target_weights(link_targets(targets, mirnas, genes))
        if weights.empty:
            raise AnalysisError(
                f"No miRNA that cohort {cohort.name} expresses has {FEWEST_TARGETS} measured mRNA targets. "
                "Load more targets, such as TargetScan's."
            )
        rows, vectors = target_vectors(weights, genes["abundance"].to_numpy())
        tested = mirnas.loc[rows].rename(columns={"name": "node"})
        tested = tested.join(
            weights.groupby("first").agg(targets=("weight", "size"), scored=("scored", "any"))
        )
        tested.insert(0, "mirna", tested["mature"].fillna(tested["node"]))
        return cls(cohort.samples["sample"], mirna_scores, gene_scores, tested, weights, vectors)

    def damped(self, samples: Indices | slice = slice(None)) -> tuple[Singles, Singles]:
        """The miRNAs and the genes in these samples, as rows whose products are damped correlations."""
        return damped(self.mirnas[:, samples], self.genes[:, samples])

    def z(self, mirnas: Singles, genes: Singles) -> Floats:
        """Each tested miRNA's z, from `damped`. Negative is repression."""
        centred = genes - genes.mean(axis=0)
        # The spread of each miRNA's correlations over all the genes. With few samples, none is computed.
        squares = np.vecdot(np.linalg.multi_dot([mirnas, centred.T, centred]), mirnas)
        spread = np.sqrt(squares.clip(1e-12) / len(genes))
        leanings = ((self.vectors @ centred) @ mirnas.T / spread).astype(float)
        own = leanings[np.arange(len(leanings)), self.tested.index]
        others = max(len(mirnas) - 1, 1)
        mean = (leanings.sum(axis=1) - own) / others
        variance = ((leanings**2).sum(axis=1) - own**2) / others - mean**2
        return (own - mean) / np.sqrt(variance.clip(1))

    def same_targets(self) -> Mask:
        """Tested x tested: which have much the same targets, as the members of a seed family do."""
        return self.vectors @ self.vectors.T > _SAME_TARGETS

    def correlations(self, mirnas: Iterable[str]) -> pd.DataFrame:
        """`mirna r weight`: these miRNAs' damped correlations with every gene. Only targets have a weight."""
        regulators, genes = self.damped()
        by_abundance = self.tested.sort_values("abundance", ascending=False)
        parts = []
        for name in mirnas:
            is_named = (by_abundance["mirna"] == name) | (by_abundance["node"] == name)
            for row in by_abundance.index[is_named][:1]:
                weights = self.weights[self.weights["first"] == row].set_index("second")["weight"]
                parts.append(
                    pd.DataFrame({"mirna": name, "r": genes @ regulators[row]}).assign(weight=weights)
                )
        return pd.concat(parts) if parts else pd.DataFrame(columns=["mirna", "r", "weight"], dtype=float)

    def table(self) -> pd.DataFrame:
        """`tested` with `z` and `fdr`, the most repressing first."""
        return with_rates(self.tested.assign(z=self.z(*self.damped())))


def repression_if_possible(cohort: Cohort, targets: pd.DataFrame) -> pd.DataFrame | None:
    """The cohort's table, or None where it has too few samples or targets for one."""
    try:
        return Repression.of(cohort, targets).table()
    except AnalysisError:
        return None


def with_rates(table: pd.DataFrame) -> pd.DataFrame:
    """Add the one-sided `fdr` to the most abundant rows, and sort by it.

    The most abundant of the scored miRNAs are always among them, and the unscored ones weigh less (Genovese,
    Roeder and Wasserman 2006), so that loading a database without scores costs the scored calls little.
    """
    table = table.sort_values(["abundance", "mirna"], ascending=[False, True], ignore_index=True)
    place = table["scored"].cumsum().where(table["scored"], np.arange(len(table)) + 1)
    weights = table["scored"].map({True: 1.0, False: _UNSCORED_WEIGHT}).where(place <= MOST_ABUNDANT)
    table["fdr"] = false_discovery_rates((ndtr(table["z"]) * weights.mean() / weights).clip(upper=1))
    return table.sort_values(["fdr", "z"], ignore_index=True)


def pooled(tables: dict[str, pd.DataFrame], sizes: dict[str, int]) -> pd.DataFrame:
    """Several cohorts' tables as one, by Stouffer's method with the roots of their `sizes` as weights.

    It has `z_COHORT` for each. If any measured precursors, a miRNA's most abundant arm stands for it.
    """
    rows = pd.concat([table.assign(cohort=name) for name, table in tables.items()], ignore_index=True)
    if any(table["mature"].isna().all() for table in tables.values()):
        rows = rows.assign(mirna=rows["node"], mature=rows["mature"].mask(rows["mature"].notna()))
    rows = rows.sort_values("abundance", ascending=False).drop_duplicates(["cohort", "mirna"])
    each = rows.pivot(index="mirna", columns="cohort", values="z").reindex(columns=list(tables))
    weights = each.notna() * np.sqrt(pd.Series(sizes))
    table = rows.groupby("mirna").agg(
        {"node": "first", "mature": "first", "targets": "max", "abundance": "sum", "scored": "any"}
    )
    table["abundance"] /= len(tables)
    table["z"] = (each * weights).sum(axis=1) / np.sqrt((weights**2).sum(axis=1))
    return with_rates(table.join(each.add_prefix("z_")).reset_index())


def _expressed(assay: Assay, cohort: Cohort) -> tuple[pd.DataFrame, Singles]:
    expressed = is_expressed_in_either(assay, cohort.is_normal)
    values = remove_batches(assay.values[expressed], cohort.samples, in_place=True)
    molecules = assay.features[expressed].reset_index(drop=True).assign(abundance=np.nanmean(values, axis=1))
    return molecules, normal_scores(values, cohort.is_normal.astype(np.intp))
