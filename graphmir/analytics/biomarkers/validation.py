"""Cross-validate every set of features with every classifier.

Pian et al. choose their features on all samples and score normals that are in the reference, which flatters
the result. Here the features, the batch offsets, the reference and the SVM's settings all come from the
training fold.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import auc, roc_curve

from graphmir.analytics.arrays import Floats, Indices, Mask
from graphmir.analytics.biomarkers.classifiers import Trainer, patient_folds
from graphmir.analytics.biomarkers.features import EDGE_KINDS, FEATURE_SETS, Candidates, choose_features
from graphmir.analytics.expression.batches import batch_codes
from graphmir.analytics.networks.delta_pcc import FEWEST_NORMALS
from graphmir.analytics.networks.pairs import needs_expression
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.analytics.parallel import parallel_map
from graphmir.model import advice
from graphmir.model.cohort import TUMOUR, Cohort
from graphmir.model.errors import AnalysisError
from graphmir.model.progress import progress

MODEL = ["kind", "features", "classifier"]
_FEWEST_PATIENTS = 10
_RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows to train on and to test, and the features that the training rows chose."""

    train: Indices
    test: Indices
    candidates: dict[str, Candidates]
    trainer: Trainer


def prepare_folds(cohort: Cohort, targets: pd.DataFrame, test: EdgeTest, folds: int, seed: int) -> list[Fold]:
    """Split the patients, and choose features in each fold. A kind that some fold lacks is left out."""
    if not cohort.assays:
        raise needs_expression(cohort.name)
    tumour = ~cohort.is_normal
    patients = pd.factorize(cohort.samples["patient"])[0]
    for group, members in ((cohort.groups.baselines, ~tumour), (cohort.groups.cases, tumour)):
        if (found := len(set(patients[members]))) < (needed := max(folds, _FEWEST_PATIENTS)):
            raise AnalysisError(
                f"Cohort {cohort.name} has {group} from {found} patients, and {folds}-fold "
                f"cross-validation needs them from at least {needed}."
            )
    splits = patient_folds(tumour, patients, folds, seed)
    has_pairs = "mirna" in cohort.assays and len(cohort.assays) > 1 and len(targets)
    if has_pairs and (fewest := min((~tumour[train]).sum() for train, _ in splits)) <= FEWEST_NORMALS:
        raise AnalysisError(
            f"A training fold of cohort {cohort.name} keeps only {fewest} {cohort.groups.baselines}, and "
            f"scoring each against the others needs {FEWEST_NORMALS + 1}. {advice.USE_MORE_FOLDS}, or more "
            "samples."
        )
    genes = pd.concat([assay.features["name"] for assay in cohort.assays.values()])
    targets = targets[pd.Index(genes.unique()).get_indexer(targets["gene"]) >= 0]
    chosen = []
    # One fold at a time, because each holds a copy of the cohort. ΔPCC uses the cores by itself.
    with progress("Choosing features", folds) as advance:
        for train, _ in splits:
            chosen.append(choose_features(cohort, targets, train, test))
            advance(1)
    kinds = [kind for kind in chosen[0] if all(kind in each for each in chosen)]
    if not kinds:
        raise AnalysisError(
            f"Cohort {cohort.name} expresses too few molecules: biomarkers needs five of a kind."
        )
    return [
        Fold(train, held, {kind: each[kind] for kind in kinds}, Trainer(tumour[train], patients[train], seed))
        for (train, held), each in zip(splits, chosen, strict=True)
    ]


def held_out_margins(folds: list[Fold], sets: Iterable[str] = FEATURE_SETS) -> pd.DataFrame:
    """Each sample's score from the fold that held it out, with a column for each `MODEL`."""
    tasks = [(fold, list(sets)) for fold in folds]
    margins = pd.concat(parallel_map(_fold_margins, tasks, "Training classifiers", prefer="processes"))
    return margins.sort_index().rename_axis(columns=MODEL)


def _fold_margins(task: tuple[Fold, list[str]]) -> pd.DataFrame:
    fold, sets = task
    margins = {}
    for kind, candidates in fold.candidates.items():
        for name in sets:
            values = candidates.values[:, FEATURE_SETS[name]]
            for classifier, scores in fold.trainer.margins(values[fold.train], values[fold.test]).items():
                margins[kind, name, classifier] = scores
    return pd.DataFrame(margins, index=fold.test)


def balancing_weights(samples: pd.DataFrame) -> Floats:
    """Weights under which a batch says nothing about the tissue: each sample's is the other tissue's share.

    Otherwise a classifier is paid for recognising a batch that holds mostly tumours. With one batch the
    weights change no figure.
    """
    tumour = samples["tissue"] == TUMOUR
    return (tumour - tumour.groupby(batch_codes(samples)).transform("mean")).abs().to_numpy()


def performance(margins: pd.DataFrame, samples: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`auc sensitivity specificity` for each model, and the points `fpr tpr` of its ROC curve."""
    tumour = (samples["tissue"] == TUMOUR).to_numpy()
    weights = balancing_weights(samples)
    rows, curves = [], []
    for model, scores in margins.items():
        named = dict(zip(MODEL, model, strict=True))
        fpr, tpr, _ = roc_curve(tumour, scores, sample_weight=weights)
        right = (scores.to_numpy() > 0) == tumour
        found, cleared = (np.average(right[each], weights=weights[each]) for each in (tumour, ~tumour))
        rows.append(named | {"auc": auc(fpr, tpr), "sensitivity": found, "specificity": cleared})
        curves.append(pd.DataFrame(named | {"fpr": fpr, "tpr": tpr}))
    return pd.DataFrame(rows), pd.concat(curves, ignore_index=True)


def edges_against_nodes(margins: pd.DataFrame, samples: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The mean AUC of the `edges` and of the `nodes` over all their models, for the top and the bottom sets.

    `low` and `high` bound 95% of the `difference` when patients are resampled. Empty without both sorts.
    """
    is_edge = margins.columns.get_level_values("kind").isin(list(EDGE_KINDS))
    ends = margins.columns.get_level_values("features").str.split().str[0]
    tumour = (samples["tissue"] == TUMOUR).to_numpy()
    patients = pd.factorize(samples["patient"])[0]
    size = patients.max() + 1
    drawn = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    weights = np.vstack([np.ones(size), drawn])[:, patients] * balancing_weights(samples)
    total = weights[:, tumour].sum(axis=1) * weights[:, ~tumour].sum(axis=1)
    weights, total = weights[total > 0], total[total > 0]

    def mean_auc(models: Mask) -> Floats:
        lead = sum(np.sign(each[tumour, None] - each[~tumour]) for each in margins.to_numpy().T[models])
        return (1 + np.vecdot(weights[:, tumour] @ lead, weights[:, ~tumour]) / total / models.sum()) / 2

    rows = []
    for end in ends.unique() if 0 < is_edge.sum() < len(is_edge) else []:
        edges, nodes = mean_auc((ends == end) & is_edge), mean_auc((ends == end) & ~is_edge)
        rows.append(
            (end, edges[0], nodes[0], edges[0] - nodes[0], *np.quantile(edges - nodes, [0.025, 0.975]))
        )
    return pd.DataFrame(rows, columns=["features", "edges", "nodes", "difference", "low", "high"])


def chosen_features(folds: list[Fold]) -> pd.DataFrame:
    """For each kind, each `feature` that was in a training fold's top five, and in how many `folds`."""
    picks = pd.DataFrame(
        [
            (kind, name, place)
            for fold in folds
            for kind, candidates in fold.candidates.items()
            for place, name in enumerate(candidates.names[FEATURE_SETS["top 5"]], 1)
        ],
        columns=["kind", "feature", "place"],
    )
    counted = picks.groupby(["kind", "feature"], as_index=False)["place"].agg(folds="size", mean_rank="mean")
    return counted.sort_values(
        ["kind", "folds", "mean_rank"], ascending=[True, False, True], ignore_index=True
    )
