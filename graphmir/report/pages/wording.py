"""What the report says about each analysis and each column, for a reader who ran none of them."""

from typing import NamedTuple


class Topic(NamedTuple):
    """An analysis: its heading, the question it answers, and its sentence of the methods paragraph.

    The report opens with its first `leading` findings, enough to include the control that qualifies them.
    """

    title: str
    question: str
    method: str
    leading: int = 2


# By command, in the order of the report: what to do next comes first, and checks last.
TOPICS = {
    "candidates": Topic(
        "Candidates for the bench",
        "Which miRNAs are most worth testing, when all the evidence is taken together?",
        "Active miRNAs were ranked first on their controls against random targets, then on their activity, "
        "their abundance and, where a disease is named, their known or predicted link to it; stability was "
        "measured on resamples of two thirds of the patients",
    ),
    "networks": Topic(
        "Rewired networks",
        "Which miRNA-target pairs behave differently in tumours, and which miRNAs do so with little change "
        "in their own level? A differential-expression screen passes over these dark-matter miRNAs.",
        "Unless it was loaded, each tumour's network was built, after removing any batch effects, from the "
        "change in each known miRNA-target pair's Pearson correlation when that tumour is added to the "
        "normal samples, after Pian et al. (2018, BMC Bioinformatics 19:379). An active miRNA was called "
        "dark unless it changed at least twofold at an FDR under 0.05, in a t-test that pairs a patient's "
        "samples. The basic network kept the pairs that were significant in at least a threshold share of "
        "tumours: 0.4, or more where shuffled tissue labels showed the need",
        leading=3,
    ),
    "predict": Topic(
        "Predicted disease links",
        "Which miRNAs are likely to be linked to a disease, though the loaded databases do not say so? These "
        "are hypotheses drawn from published links, and favour well-studied miRNAs.",
        "Unreported miRNA-disease pairs were scored from the known associations of all sources",
    ),
    "enrich": Topic(
        "Pathways",
        "Do the rewired targets gather in particular pathways?",
        "Pathway enrichment was tested with the hypergeometric test against the targets that were tested, "
        "and again among genes with about as many tested miRNAs, each with Benjamini-Hochberg correction",
    ),
    "outcomes": Topic(
        "Patient outcomes",
        "Does a miRNA's activity in a patient's tumour go with that patient's subtype or survival?",
        "Each miRNA's activity in each patient was tested against groups by the Kruskal-Wallis test, against "
        "numbers by Spearman's correlation, and against survival by the log-rank test between the more and "
        "the less active half, with Benjamini-Hochberg correction",
    ),
    "biomarkers": Topic(
        "Biomarkers",
        "How well do a few molecules, or a few pairs, tell tumour from normal tissue?",
        "Classifiers were cross-validated with features and reference chosen inside each training fold, and "
        "each patient kept in one fold",
    ),
    "compare": Topic(
        "Cohorts compared",
        "Which rewired pairs do the cohorts share, and which belong to one alone?",
        "Cohorts were compared on the cancer scores of their strongest pairs",
    ),
    "evaluate": Topic(
        "Prediction accuracy",
        "When known links are hidden, how well does each method find them again?",
        "Prediction was evaluated on held-out pairs against all unknown pairs, beside a popularity baseline",
    ),
    "reference": Topic(
        "Check of the normal reference",
        "Do tumours disturb the network more than normal samples do, and are there enough normals?",
        "Each tumour was scored against the normals, and each normal against the other normals",
    ),
    "quality": Topic(
        "Sample quality",
        "Do the samples group by tissue, and is any an outlier or mislabelled?",
        "Samples were checked on each assay's 500 most variable features, for outliers by their distance "
        "from their tissue's median profile, and for label swaps by their place between the tissues' means",
        leading=1,
    ),
}

# How the sentence on `predict` goes on, by method. Any other is named among the parameters.
PREDICTORS = {
    "wbnpmd": "by weighted bipartite network projection (Xie et al. 2019, J Transl Med 17:322)",
    "forecast": "by a logistic model of popularity, trends and similar pairs, trained on those associations",
    "popularity": "by the product of the miRNA's and the disease's numbers of known pairs, each plus one",
}

# By run's table. A table that is not here is named after its key.
TITLES = {
    "activity": "Active miRNAs",
    "edges": "Rewired pairs",
    "confirmation": "Active miRNAs that are already linked to the disease",
    "confirmed": "Predictions that another database confirms",
    "tests": "miRNAs tested",
    "features": "Features chosen",
}
# What later analyses build on, and a reader has already seen the best of.
WORKING_TABLES = ("mirnas", "pairs", "splits")

# By column, or where the meaning depends on the table, by `table.column`.
COLUMNS = {
    "abundance": "Mean expression, on a log2 scale.",
    "activity": "The sum of its pairs' scores in the network, times the share of its pairs that are in it.",
    "activity.edges": "Its pairs in the network, out of those tested.",
    "activity.fdr": "The false discovery rate of the fold change.",
    "activity_fdr": "Under 0.05, it is more active with its own targets than with random genes.",
    "auc": "Area under the ROC curve: 0.5 is chance, and 1 is perfect.",
    "aupr": "Area under the precision-recall curve, against all unknown pairs.",
    "auroc": "Area under the ROC curve: 0.5 is chance, and 1 is perfect.",
    "candidates.fdr": "The false discovery rate of the fold change.",
    "candidates.score": "Activity, abundance and disease link in one figure, which ranks within a support.",
    "confirmation.base_rate": "The share of all tested miRNAs that are known.",
    "confirmed.base_rate": "The share of all the disease's candidates that the other database has.",
    "dark": "Active, but not differentially expressed (at least twofold at FDR < 0.05).",
    "decoupling": "How much more it loses its correlation with its targets than with random genes.",
    "decoupling_fdr": "Under 0.05, that loss is unlikely to be chance.",
    "driver": "Which of the pair is differentially expressed.",
    "edges.score": "The share of tumours in which the pair is perturbed.",
    "fdr": "False discovery rate: p, corrected for the number of tests.",
    "gene_sets.fold": "The hits, divided by the number expected.",
    "gene_sets.matched_fdr": "Under 0.05, the enrichment is not just that its genes have many known miRNAs.",
    "confirmation.known": "How many of them the loaded databases already link to the disease.",
    "known": "The loaded databases already link it to the disease, or to a kind of it.",
    "log2fc": "log2 of the change from normal to tumour: 1 is twice as much, and -1 half.",
    "map": "Mean average precision: how good each disease's own list is, on average.",
    "mean_delta": "The mean change in correlation when one sample is added to the normals.",
    "pmids": "The papers that report it, newest first.",
    "predicted_rank": "Its place among the miRNAs predicted for the disease.",
    "predictions.score": "Higher is likelier. It ranks, and is not a probability.",
    "PubMed": "Searches for papers on this pair, which may be newer than the loaded databases.",
    "r_normal": "The pair's correlation in normal samples.",
    "r_tumour": "The pair's correlation in tumours.",
    "recurs": "It also stands out in the replicate cohort.",
    "shifted_share": "The share of its activity that comes from targets which merely changed level.",
    "candidates.stability": "How often it stays in the top ten when patients are resampled.",
    "support": "decoupled: it loses its targets; specific: it beats random targets; active: neither.",
    "targets": "Its best targets that have strong evidence and are anticorrelated with it.",
    "worse": "Which patients, those with high activity or low, fare worse.",
}
