"""Simulated and rearranged cohorts whose truth is known, for the network benchmarks, studies and tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

from graphmir.analytics.expression.differential import fold_changes
from graphmir.analytics.expression.screening import screened
from graphmir.analytics.networks.dark_matter import Background, DarkMatter, dark_matter
from graphmir.analytics.networks.methods.ssn import AgainstNormals
from graphmir.analytics.networks.pairs import pair_cohort
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.analytics.regulation.repression import repression_if_possible
from graphmir.model.cohort import Assay, Cohort
from graphmir.model.dataset import Dataset
from graphmir.workflows.core.memory_store import MemoryStore
from graphmir.workflows.core.session import Session


def simulate(
    normals=30, tumours=40, *, mirnas=20, mrnas=400, lncrnas=0, pairs=1000, shift=0.0, seed=0
) -> tuple[Cohort, pd.DataFrame]:
    """A cohort SIM of independent Gaussian molecules with SD 1, and random targets among them.

    The normals come first. In the tumours, each molecule moves by a normal draw with SD `shift`.
    """
    random, size = np.random.default_rng(seed), normals + tumours
    names = [f"N{i:04}" for i in range(normals)] + [f"T{i:04}" for i in range(tumours)]
    tissue = ["normal"] * normals + ["tumour"] * tumours
    labels = {
        "mirna": [f"hsa-mir-9{i:04}" for i in range(mirnas)],
        "mrna": [f"GENE{i:05}" for i in range(mrnas)],
        "lncrna": [f"LNC{i:05}" for i in range(lncrnas)],
    }
    assays = {}
    for kind, molecules in labels.items():
        if molecules:
            values = random.standard_normal((len(molecules), size), np.float32)
            values += random.uniform(5, 12, (len(molecules), 1))
            values[:, normals:] += random.normal(0, shift, (len(molecules), 1))
            features = pd.DataFrame({"name": molecules, "mature": None}, dtype="str")
            assays[kind] = Assay(features, values, "log2")
    genes = labels["mrna"] + labels["lncrna"]
    mirna, gene = np.divmod(random.choice(mirnas * len(genes), pairs, replace=False), len(genes))
    ends = {"mirna": pd.array(labels["mirna"])[mirna], "gene": pd.array(genes)[gene]}
    targets = pd.DataFrame(ends | {"mature": None, "evidence": None, "source": "simulated"}, dtype="str")
    return Cohort("SIM", pd.DataFrame({"sample": names, "patient": names, "tissue": tissue}), assays), targets


def paper_size(tumours=755) -> tuple[Cohort, pd.DataFrame]:
    """The size of Pian et al.'s breast cohort, with about a sixth of each tumour's pairs significant."""
    return simulate(87, tumours, mirnas=1071, mrnas=20_530, lncrnas=12_727, pairs=310_697, shift=1.4)


def gene_sets(genes: pd.Series) -> pd.DataFrame:
    """1,500 pathways of 60 random genes."""
    random = np.random.default_rng(0)
    members = np.concatenate([random.choice(len(genes), 60, replace=False) for _ in range(1_500)])
    pathways = [f"Pathway {row // 60}" for row in range(len(members))]
    return pd.DataFrame({"pathway": pathways, "gene": genes.to_numpy()[members]}, dtype="str")


def couple(
    cohort: Cohort,
    targets: pd.DataFrame,
    mirna: int,
    genes: np.ndarray,
    normal: float,
    tumour: float,
    seed: int = 0,
) -> pd.DataFrame:
    """Give the mRNA rows `genes` these correlations with the miRNA in row `mirna`, in place.

    Every molecule keeps its spread, and its mean in the normals becomes its mean in the tumours too.
    The targets come back with these genes as the miRNA's only ones.
    """
    mirnas, mrnas = cohort.assays["mirna"], cohort.assays["mrna"]
    random, r = np.random.default_rng([seed, mirna, 2]), np.where(cohort.is_normal, normal, tumour)
    own = random.standard_normal(len(r))
    noise = random.standard_normal((len(genes), len(r)))
    for values, rows, unit in (
        (mirnas.values, [mirna], own),
        (mrnas.values, genes, r * own + np.sqrt(1 - r**2) * noise),
    ):
        before = values[rows][:, cohort.is_normal]
        values[rows] = before.mean(axis=1, keepdims=True) + before.std(axis=1, keepdims=True) * unit
    name, mature = mirnas.features.iloc[mirna]
    theirs = {"mirna": name, "mature": mature, "gene": mrnas.labels.iloc[genes], "source": "planted"}
    planted = pd.DataFrame(theirs | {"evidence": "strong"}, dtype="str")
    return pd.concat([targets[targets["mirna"] != name], planted], ignore_index=True)


def select(cohort: Cohort, normals: np.ndarray, tumours: np.ndarray) -> Cohort:
    """A copy of the cohort with only these columns, labelled as normals and as tumours."""
    columns = np.arange(len(cohort.samples))
    is_normal = np.isin(columns, normals)
    chosen = is_normal | np.isin(columns, tumours)
    samples = cohort.samples.assign(tissue=np.where(is_normal, "normal", "tumour"))[chosen]
    assays = {name: assay.take(chosen) for name, assay in cohort.assays.items()}
    return Cohort(cohort.name, samples.reset_index(drop=True), assays)


def subsample(cohort: Cohort, normals: int, tumours: int, seed: int, *, null: bool = False) -> Cohort:
    """Random normals and tumours. With `null`, the "tumours" are other normals."""
    random = np.random.default_rng(seed)
    healthy = random.permutation(np.flatnonzero(cohort.is_normal))
    others = healthy[normals:] if null else random.permutation(np.flatnonzero(~cohort.is_normal))
    return select(cohort, healthy[:normals], others[:tumours])


def with_batch(cohort: Cohort, normals: int, tumours: int, spread: float, seed: int) -> Cohort:
    """Put so many random samples in a recorded batch B, with an offset of SD `spread` for each molecule."""
    random, second = np.random.default_rng([seed, 1]), np.zeros(len(cohort.samples), bool)
    for members, count in ((cohort.is_normal, normals), (~cohort.is_normal, tumours)):
        second[random.choice(np.flatnonzero(members), count, replace=False)] = True
    assays = {}
    for name, assay in cohort.assays.items():
        offsets = random.normal(0, spread, (len(assay.values), 1)) * second
        assays[name] = replace(assay, values=(assay.values + offsets).astype(np.float32))
    return Cohort(cohort.name, cohort.samples.assign(batch=np.where(second, "B", "A")), assays)


def analyse(cohort: Cohort, targets: pd.DataFrame) -> DarkMatter:
    """What `networks` finds with its defaults."""
    ready = screened(cohort)
    networks = AgainstNormals(pair_cohort(ready.cohort, targets), EdgeTest())
    repression = repression_if_possible(
        ready.cohort, targets.reindex(columns=[*targets.columns.union(["score"])])
    )
    return dark_matter(networks, Background(fold_changes(ready.cohort), repression, ready.doubtful))


def session_of(*cohorts: Cohort, **tables: pd.DataFrame) -> Session:
    """A session with no database and no figures that holds these cohorts and tables."""
    return Session(store=MemoryStore(Dataset(cohorts, **tables)), figures=False)


def disjoint_halves(cohort: Cohort, seed: int, normals: int = 12) -> list[Cohort]:
    """Two cohorts, each with half the patients: their tumours, and `normals` of their normals."""
    random, patients = np.random.default_rng(seed), cohort.samples["patient"]
    halves = []
    for half in np.array_split(random.permutation(patients.unique().to_numpy()), 2):
        theirs = patients.isin(half).to_numpy()
        chosen = random.choice(np.flatnonzero(theirs & cohort.is_normal), normals, replace=False)
        halves.append(select(cohort, chosen, np.flatnonzero(theirs & ~cohort.is_normal)))
    return halves
