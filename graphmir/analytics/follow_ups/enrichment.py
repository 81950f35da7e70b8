"""Over-representation of gene sets (Pian et al. 2018, Fig. 4c).

The paper asks DAVID, which compares with the genome. Known miRNA targets are rich in cancer genes whatever
the tumours do, so we compare with the targets that were tested. Cancer genes also have more known miRNAs, and
so more chances of a basic edge, which our test allows for.
"""

from collections.abc import Collection
from functools import cache, reduce

import numpy as np
import pandas as pd
import scipy

from graphmir.analytics.arrays import Floats
from graphmir.analytics.multiple_testing import false_discovery_rates
from graphmir.model.schema import among

_BANDS_A_DOUBLING = 4


def enriched_sets(
    chosen: Collection[str], tested: Collection[str], memberships: pd.DataFrame, sizes: tuple[int, int]
) -> pd.DataFrame:
    """The one-sided test of each `pathway` of `memberships` (`pathway gene`), best first.

    `tested` has a gene once for each of its tested pairs. Only those genes count, and only sets whose number
    of them lies within `sizes`. The columns are `pathway hits size expected fold p fdr paper_p paper_fdr
    genes`. `p` compares each gene only with those that have about as many pairs, and `paper_p` with all.
    """
    pairs = pd.Series(list(tested)).value_counts()
    tested = set(pairs.index)
    chosen = tested.intersection(chosen)
    members = memberships.loc[among(memberships["gene"], pairs.index), ["pathway", "gene"]].drop_duplicates()
    members = members.assign(hit=members["gene"].isin(chosen)).sort_values("gene")
    table = members.groupby("pathway")["hit"].agg(hits="sum", size="size")
    table = table[table["size"].between(*sizes)]
    bands = (_BANDS_A_DOUBLING * np.log2(pairs)).astype(int)
    members = members.assign(band=members["gene"].map(bands))[members["pathway"].isin(table.index)]
    rates = pd.Series(bands.index.isin(chosen), bands).groupby(level=0).mean()
    table["expected"] = members["band"].map(rates).groupby(members["pathway"]).sum()
    table["fold"] = (table["hits"] / table["expected"]).fillna(0)
    table["p"] = _matched_p(members, bands, chosen)
    table["fdr"] = false_discovery_rates(table["p"])
    unmatched_p = scipy.stats.hypergeom.sf(table["hits"] - 1, len(tested), table["size"], len(chosen))
    table["paper_p"] = unmatched_p.clip(0, 1)
    table["paper_fdr"] = false_discovery_rates(table["paper_p"])
    genes = members[members["hit"]].groupby("pathway")["gene"].agg(", ".join)
    table["genes"] = genes.reindex(table.index, fill_value="")
    return table.reset_index().sort_values(["p", "pathway"], ignore_index=True)


def _matched_p(members: pd.DataFrame, bands: pd.Series, chosen: Collection[str]) -> pd.Series:
    """The exact stratified test: a set's hits are a sum of hypergeometric counts, one a band."""
    genes, hits = bands.value_counts(), bands[bands.index.isin(chosen)].value_counts()

    @cache
    def chances(band: int, size: int) -> Floats:
        return scipy.stats.hypergeom.pmf(np.arange(size + 1), genes[band], hits.get(band, 0), size)

    def tail(own: pd.DataFrame) -> float:
        law = reduce(np.convolve, map(chances, *np.unique(own["band"], return_counts=True)))
        return min(1, law[own["hit"].sum() :].sum())

    return pd.Series({pathway: tail(own) for pathway, own in members.groupby("pathway")}, dtype=float)
