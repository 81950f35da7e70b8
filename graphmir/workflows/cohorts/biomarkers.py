"""`biomarkers`: how well a few molecules, or a few pairs, tell tumours from normals."""

from dataclasses import replace

import pandas as pd

from graphmir.analytics.networks.methods.ssn import AgainstNormals
from graphmir.analytics.networks.pairs import PairedCohort
from graphmir.analytics.networks.significance import EdgeTest
from graphmir.model import options
from graphmir.model.cohort import Cohort
from graphmir.model.results import Picture
from graphmir.workflows.cohorts.contrast import followed_groups, key_of, typed_groups
from graphmir.workflows.cohorts.preparation import chosen_targets, screened_cohort
from graphmir.workflows.cohorts.settings import stored_settings
from graphmir.workflows.core.runs import conclude, reused
from graphmir.workflows.core.session import Session

_PAIRS_DRAWN = 6
# A smaller difference of AUCs is none, whatever its interval.
_LEAST_DIFFERENCE = 0.01


def biomarkers(
    session: Session,
    cohort: str,
    *,
    group: str | None = None,
    baseline: str | None = None,
    case: str | None = None,
    folds: int = options.BIOMARKER_FOLDS.default,
    seed: int = options.SEED.default,
) -> pd.DataFrame:
    """Cross-validate a random forest, an SVM and V-ELM on each kind's top 1 to 5 and bottom 5 features.

    Returns `kind features classifier auc sensitivity specificity`. Everything is chosen inside each training
    fold, and a patient stays in one fold. The targets and the test are those of the cohort's `networks` run,
    if it has one; the normals are always the cohort's own, and all of them. Pairs need targets and both
    miRNAs and genes. `group`, `baseline` and `case` are as in `networks`.
    """
    from graphmir.analytics.biomarkers import validation
    from graphmir.analytics.biomarkers.features import with_pairs

    options.BIOMARKER_FOLDS.check(folds)
    options.SEED.check(seed)
    inputs = session.inputs()
    name = inputs.cohort_name(cohort)
    groups = followed_groups(session, inputs, name, group, baseline, case)
    key = key_of("biomarkers", name, groups)
    typed = {"folds": folds, "seed": seed, **typed_groups(groups)}
    if run := reused(session, key, typed):
        return run.tables["performance"]
    # Dropping the normals that look like tumours would flatter every classifier.
    settings = replace(stored_settings(inputs, name, groups), reference=None, keep_flagged=True)
    loaded = screened_cohort(inputs, name, settings).cohort
    test = EdgeTest(settings.test, settings.alpha)
    targets = chosen_targets(inputs, settings, required=False)
    prepared = validation.prepare_folds(loaded, targets, test, folds, seed)
    margins = validation.held_out_margins(prepared)
    table, curves = validation.performance(margins, loaded.samples)
    contest = validation.edges_against_nodes(margins, loaded.samples, seed)
    chosen = validation.chosen_features(prepared)

    findings = [
        _best(loaded, table),
        *(_verdict(loaded.name, row) for _, row in contest.iterrows()),
        _favourites(chosen, folds),
    ]
    if unscored := (validation.balancing_weights(loaded.samples) == 0).sum():
        findings.append(f"{unscored:,} samples are in batches of one group: they train, but are not scored.")
    conclude(
        session,
        inputs,
        key,
        {"performance": table, "edges_against_nodes": contest, "features": chosen},
        findings,
        arguments=[name],
        typed=typed,
        parameters=typed | settings.parameters,
        draw=lambda: _pictures(with_pairs(loaded, targets), test, table, curves),
    )
    return table


def _best(cohort: Cohort, table: pd.DataFrame) -> str:
    """The mean over classifiers: the best of many models would look good by chance."""
    means = table[table["features"] == "top 5"].groupby("kind", sort=False)["auc"].mean()
    each = ", ".join(f"{kind} {auc:.2f}" for kind, auc in means.items())
    return (
        f"In held-out samples of {cohort.name}, the top five features of each kind tell "
        f"{cohort.groups.cases} from {cohort.groups.baselines} with these AUCs, where 0.5 is chance: {each}."
    )


def _verdict(cohort: str, row: pd.Series) -> str:
    differs = (row["low"] > 0 or row["high"] < 0) and abs(row["difference"]) >= _LEAST_DIFFERENCE
    verb = "about as well as"
    if differs:
        verb = "better than" if row["difference"] > 0 else "worse than"
    return (
        f"In {cohort}, the {row['features']} miRNA-target pairs (edges) tell the groups apart {verb} the "
        f"{row['features']} molecules (nodes): mean AUC {row['edges']:.3f} against {row['nodes']:.3f} "
        f"(95% interval of the difference {row['low']:+.3f} to {row['high']:+.3f})."
    )


def _favourites(chosen: pd.DataFrame, folds: int) -> str:
    leaders = chosen.drop_duplicates("kind")
    kinds = [f"{row.feature} ({row.folds} of {folds} folds)" for row in leaders.itertuples()]
    return f"The features of each kind that were most often among the top five: {', '.join(kinds)}."


def _pictures(
    cohort: PairedCohort, test: EdgeTest, table: pd.DataFrame, curves: pd.DataFrame
) -> list[Picture]:
    from graphmir.report.figures.biomarkers import pair_scatters, roc_curves

    pictures = [
        roc_curves(cohort.name, table, curves, classifier) for classifier in table["classifier"].unique()
    ]
    if cohort.pairs.empty:
        return pictures
    networks = AgainstNormals(cohort, test)
    counts, mean_delta = networks.tally()
    pairs = cohort.pairs.assign(score=counts / len(networks.tumours), change=abs(mean_delta))
    for network, tested in pairs.groupby("network"):
        drawn = tested.nlargest(_PAIRS_DRAWN, ["score", "change"])
        pictures.append(
            pair_scatters(
                cohort.name, str(network), drawn, cohort.values, cohort.samples["tissue"], cohort.groups
            )
        )
    return pictures
