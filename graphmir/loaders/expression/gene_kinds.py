"""Which of a cohort's genes are its mRNAs and which its lncRNAs."""

import pandas as pd

from graphmir.loaders.names import Vocabulary
from graphmir.loaders.names.gene_nodes import KINDS
from graphmir.loaders.names.naming import counted
from graphmir.model.cohort import GENE_ASSAYS
from graphmir.model.schema import TEXT, among

# A file of all genes is about a quarter lncRNAs. A file of mRNAs has a few, where annotations disagree.
WHOLE_TRANSCRIPTOME = 0.1


def sort_genes(rows: pd.DataFrame, vocabulary: Vocabulary, one_file: bool) -> tuple[pd.DataFrame, list[str]]:
    """Set the `assay` of resolved rows, or a `reason` to leave them out, and return notes.

    A row belongs to the assay of its file's `role`, unless one file has every gene or two share a gene.
    """
    is_gene = rows["role"].isin(GENE_ASSAYS) & rows["reason"].isna()
    known = vocabulary.gene_types.reindex(rows["name"]).set_axis(rows.index)
    biotypes = known["biotype"].fillna(rows["biotype"])
    kinds = biotypes.map(KINDS).astype(TEXT).fillna(known["kind"])
    is_lncrna = is_gene & (kinds == "lncrna")
    in_mrna, in_lncrna = (is_gene & (rows["role"] == role) for role in GENE_ASSAYS)
    rows = rows.assign(assay=rows["role"])
    if in_lncrna.any():
        in_both = among(rows["name"], rows["name"][in_mrna]) & among(rows["name"], rows["name"][in_lncrna])
        rows.loc[in_both & in_mrna & is_lncrna, "reason"] = "also in the lncrna file"
        rows.loc[in_both & in_lncrna & ~is_lncrna, "reason"] = "also in the mrna file"
        return rows, []
    if not is_lncrna.any() or not (one_file or is_lncrna.sum() >= WHOLE_TRANSCRIPTOME * is_gene.sum()):
        advice = "No gene of the file is known to be a lncRNA. Run `graphmir load genes` to tell them apart."
        return rows, [advice] if one_file else []
    rows.loc[is_lncrna, "assay"] = "lncrna"
    rows.loc[is_gene & biotypes.notna() & kinds.isna(), "reason"] = "neither protein-coding nor a lncRNA"
    notes = [f"lncrna: {is_lncrna.sum():,} of the mrna file's rows, by their biotype."]
    if untyped := int((is_gene & biotypes.isna()).sum()):
        notes.append(
            f"mrna: kept {counted(untyped, 'gene')} of unknown biotype, which may be lncRNAs. "
            "To tell, run `graphmir load genes` on the GTF that the file was made with."
        )
    return rows, notes
