"""What the report says about each analysis and each column, for a reader who ran none of them."""

from typing import NamedTuple


class Topic(NamedTuple):
    """An analysis: its heading, the question it answers, and its sentence of the methods paragraph."""

    title: str
    question: str
    method: str


# By command, in the order of the report: what to do next comes first, and checks last.
TOPICS = {
    "candidates": Topic(
        "Candidates for the bench",
        "Which miRNAs are most worth testing, when all the evidence is taken together?",
        "Candidates were ranked on their activity and decoupling, and the ranking's stability was measured "
        "by resampling patients",
    ),
    "networks": Topic(
        "Rewired networks",
        "Which miRNA-target pairs behave differently in tumours, and which miRNAs do so with little change "
        "in their own level? A differential-expression screen passes over these dark-matter miRNAs.",
        "Each tumour's network was built from the change in each known miRNA-target pair's Pearson "
        "correlation when that tumour is added to the normal samples, after Pian et al. "
        "(BMC Bioinformatics 19:379, 2018)",
    ),
    "predict": Topic(
        "Predicted disease links",
        "Which miRNAs are likely to be linked to a disease, though the loaded databases do not say so? These "
        "are hypotheses drawn from published links, and favour well-studied miRNAs.",
        "Unreported miRNA-disease pairs were scored from the known associations and from the similarities "
        "among miRNAs and among diseases",
    ),
    "enrich": Topic(
        "Pathways",
        "Do the rewired targets gather in particular pathways?",
        "Pathway enrichment was tested with the hypergeometric test against the targets that were tested, "
        "with Benjamini-Hochberg correction",
    ),
    "outcomes": Topic(
        "Patient outcomes",
        "Does a miRNA's activity in a patient's tumour go with that patient's subtype or survival?",
        "Each miRNA's activity in each patient was tested against the clinical annotation, with "
        "Benjamini-Hochberg correction",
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
        "How good the predictions are",
        "When known links are hidden, how well does each method find them again?",
        "Prediction was evaluated on held-out pairs against all unknown pairs, beside a popularity baseline",
    ),
    "reference": Topic(
        "Check of the normal reference",
        "Do tumours disturb the network more than normal samples do, and are there enough normals?",
        "Each normal sample was scored against the other normals",
    ),
    "quality": Topic(
        "Sample quality",
        "Do the samples group by tissue, and is any an outlier or mislabelled?",
        "Samples were checked for outliers and label swaps on their principal components",
    ),
}

COLUMNS = {
    "activity": "The sum of a miRNA's cancer scores in the network, times the share of its tested pairs that "
    "are in it.",
    "activity_p": "The chance of so much activity with random targets of similar expression.",
    "activity_fdr": "activity_p, corrected for the number of miRNAs tested.",
    "aupr": "Area under the precision-recall curve, against all unknown pairs.",
    "auroc": "Area under the ROC curve: 0.5 is chance, and 1 is perfect.",
    "dark": "Active, but not differentially expressed (at least twofold at FDR < 0.05).",
    "decoupling": "How much a miRNA's correlations with its targets change from normals to tumours, beyond "
    "those with random genes.",
    "decoupling_fdr": "The false discovery rate of the decoupling.",
    "driver": "Which of the pair is differentially expressed.",
    "fdr": "False discovery rate. Beside log2fc, it is that of the fold change.",
    "log2fc": "log2 of the change from normal to tumour: 1 is twice as much, and -1 half.",
    "map": "Mean average precision: how good each disease's own list is, on average.",
    "mean_delta": "The mean change in the pair's correlation when one tumour is added to the normals.",
    "pmids": "The papers that report it, newest first.",
    "PubMed": "Searches PubMed for papers on this pair, which the loaded databases may predate.",
    "r_normal": "The pair's correlation in normal samples.",
    "r_tumour": "The pair's correlation in tumours.",
}
