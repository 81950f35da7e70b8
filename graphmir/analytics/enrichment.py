"""Over-representation of gene sets (Pian et al. 2018, Fig. 4c).

The paper asks DAVID, which compares with the genome. Known miRNA targets are rich in cancer genes whatever
the tumours do, so we compare with the targets that were tested.
"""

from collections.abc import Collection

import pandas as pd
import scipy

from graphmir.analytics.differential import false_discovery_rates


def enriched_sets(
    chosen: Collection[str], tested: Collection[str], memberships: pd.DataFrame, sizes: tuple[int, int]
) -> pd.DataFrame:
    """The one-sided hypergeometric test of each `pathway` of `memberships` (`pathway gene`), best first.

    Only genes among `tested` count, and only sets whose number of them lies within `sizes`. The columns
    are `pathway hits size expected fold p fdr genes`.
    """
    tested = set(tested)
    chosen = tested.intersection(chosen)
    members = memberships.loc[memberships["gene"].isin(tested), ["pathway", "gene"]].drop_duplicates()
    members = members.assign(hit=members["gene"].isin(chosen)).sort_values("gene")
    table = members.groupby("pathway")["hit"].agg(hits="sum", size="size")
    table = table[table["size"].between(*sizes)]
    table["expected"] = table["size"] * len(chosen) / max(1, len(tested))
    table["fold"] = (table["hits"] / table["expected"]).fillna(0)
    table["p"] = scipy.stats.hypergeom.sf(table["hits"] - 1, len(tested), table["size"], len(chosen)).clip(
        0, 1
    )
    table["fdr"] = false_discovery_rates(table["p"])
    genes = members[members["hit"]].groupby("pathway")["gene"].agg(", ".join)
    table["genes"] = genes.reindex(table.index, fill_value="")
    return table.reset_index().sort_values(["p", "pathway"], ignore_index=True)
