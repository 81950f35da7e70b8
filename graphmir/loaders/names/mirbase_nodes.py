"""The entries of any of miRBase's files, merged into miRNAs, precursors and mature forms."""

from collections import defaultdict

import pandas as pd

from graphmir.model.dataset import Dataset
from graphmir.model.schema import among

# Where two files name an accession differently, the lower rank is believed, and then the later release.
# "former" is any other name that it has had.
_RANKS = {"gff": 0, "fasta": 0, "aliases": 1, "families": 2, "dead": 3, "former": 4}
CLUSTER_GAP = 10_000


def mirbase_nodes(tables: list[pd.DataFrame]) -> tuple[Dataset, set[str]]:
    """The nodes, and the stems and accessions of withdrawn entries."""
    if not tables:
        return Dataset(), set()
    entries = pd.concat(tables, ignore_index=True)
    entries["rank"] = entries["layout"].map(_RANKS)
    entries = entries.sort_values(
        ["rank", "release", "layout", "accession", "name"], ascending=[True, False, False, True, True]
    )
    entries["is_mature"] = entries["accession"].str.startswith("MIMAT")
    entries["species"] = entries["name"].str.replace("-.*", "", regex=True)
    live, withdrawn = _live_and_withdrawn(entries)
    claims = entries[~_outranked(entries, live)]
    names = _grouped(claims["accession"], claims["name"])
    live["aliases"] = [
        sorted(names[accession] - {name})
        for accession, name in zip(live["accession"].tolist(), live["name"].tolist(), strict=True)
    ]
    precursors = live[~live["is_mature"]].assign(mirna=lambda rows: rows["stem"])
    place = ["chromosome", "start", "end", "strand"]
    precursors = precursors.assign(**{column: _stated(precursors, entries, column) for column in place})
    matures = _matures(live[live["is_mature"]], precursors, entries)
    located = ["name", "mirna", "accession", "aliases", *place]
    dataset = Dataset(
        mirnas=_mirnas(precursors, matures, entries),
        precursors=precursors[located].assign(cluster=_clusters(precursors)),
        matures=matures[["name", "mirna", "accession", "aliases", "sequence"]],
    )
    return dataset, withdrawn


def _live_and_withdrawn(entries: pd.DataFrame) -> tuple[pd.DataFrame, set[str]]:
    """The alias and family files keep dead entries, so they make nodes only if nothing better is loaded."""
    layout, is_mature, accession, stem = (
        entries[name] for name in ("layout", "is_mature", "accession", "stem")
    )
    in_gff, in_fasta = layout == "gff", layout == "fasta"
    has_gff, has_fasta = (among(entries["species"], entries["species"][rows]) for rows in (in_gff, in_fasta))
    listed = in_gff | in_fasta
    dead = among(accession, accession[layout == "dead"])
    # The alias file does not say which precursor a mature form comes from, but its name does.
    dead |= is_mature & among(stem, stem[dead]) & ~among(stem, stem[~is_mature & ~dead])
    # mature.fa has every living mature form, where the GFF lacks those with no place in the genome.
    living = among(accession, accession[listed | among(stem, stem[in_fasta])])
    newer = accession > accession.where(listed).groupby(is_mature).transform("max")
    dead |= has_fasta & ~living & ~newer
    stand_in = layout.isin(["aliases", "families"]) & ~dead & ~has_gff & ~(has_fasta & is_mature)
    live = entries[listed | stand_in].drop_duplicates("accession").drop_duplicates(["is_mature", "name"])
    gone = dead & ~among(accession, live["accession"])
    return live, {*accession[gone].tolist(), *stem[gone].tolist()}


def _outranked(entries: pd.DataFrame, live: pd.DataFrame) -> pd.Series:
    """A name that a later release retired means what it meant last, and not what it had meant before that."""
    retired = entries[(entries["rank"] <= _RANKS["aliases"]) & ~among(entries["name"], live["name"])]
    retired = retired[among(retired["accession"], live["accession"])]
    names, owners = (rows["is_mature"].astype(str) + rows["name"] for rows in (entries, retired))
    return (entries["layout"] == "former") & among(names, owners)


def _matures(matures: pd.DataFrame, precursors: pd.DataFrame, entries: pd.DataFrame) -> pd.DataFrame:
    """A mature form belongs to the miRNA of its name, or else to the first that it derives from."""
    parents = entries["parent"].map(precursors.set_index("accession")["mirna"]).dropna()
    origins = _grouped(entries["accession"][parents.index], parents)
    rows = zip(matures["accession"].tolist(), matures["stem"].tolist(), strict=True)
    mirna = [stem if stem in (origins[code] or {stem}) else min(origins[code]) for code, stem in rows]
    return matures.assign(mirna=mirna, sequence=_stated(matures, entries, "sequence"))


def _mirnas(precursors: pd.DataFrame, matures: pd.DataFrame, entries: pd.DataFrame) -> pd.DataFrame:
    names = sorted({*precursors["mirna"].tolist(), *matures["mirna"].tolist()})
    accessions = _grouped(precursors["mirna"], precursors["accession"])
    owners = entries["accession"].map(precursors.set_index("accession")["mirna"]).dropna()
    stems = _grouped(owners, entries["stem"][owners.index])
    families = _stated(precursors, entries, "family").dropna()
    family = _grouped(precursors["mirna"][families.index], families)
    return pd.DataFrame(
        {
            "name": names,
            "family": [min(family[name], default=None) for name in names],
            "accessions": [sorted(accessions[name]) for name in names],
            "aliases": [sorted(stems[name] - {name}) for name in names],
        }
    )


def _clusters(precursors: pd.DataFrame) -> pd.Series:
    """Runs of loci on one strand with at most 10 kb between neighbours, named after their first and last."""
    placed = precursors.dropna(subset="start").sort_values(
        ["species", "chromosome", "strand", "start", "name"]
    )
    strands = [placed[column] for column in ("species", "chromosome", "strand")]
    gap = placed["start"] - placed["end"].groupby(strands).cummax().groupby(strands).shift()
    runs = placed["name"].groupby((gap > CLUSTER_GAP).fillna(True).astype(int).cumsum())
    first, last = runs.transform("first"), runs.transform("last")
    low, high = first.where(placed["strand"] != "-", last), last.where(placed["strand"] != "-", first)
    return (low + "~" + high.str.replace("^[^-]*-", "", regex=True)).where(first != last)


def _stated(rows: pd.DataFrame, entries: pd.DataFrame, column: str) -> pd.Series:
    stated = entries[["accession", column]].dropna().drop_duplicates("accession")
    return rows["accession"].map(stated.set_index("accession")[column]).astype(entries[column].dtype)


def _grouped(keys: pd.Series, values: pd.Series) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for key, value in zip(keys.tolist(), values.tolist(), strict=True):
        groups[key].add(value)
    return groups
