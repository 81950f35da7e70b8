"""A cohort's expression: its miRNAs and genes, measured on the same samples."""

import numpy as np
import pandas as pd

from graphmir.loaders.expression.columns import shared_samples
from graphmir.loaders.expression.expression import Expression, packed, skipped_features, unpacked
from graphmir.loaders.expression.features import build_assay
from graphmir.loaders.expression.reading import read_assays
from graphmir.loaders.expression.scale import (
    COUNTS,
    LOG2,
    ROLES,
    chosen_scales,
    library_sizes,
    scale_of,
    to_log2,
)
from graphmir.loaders.names import Naming, References, dataset_of
from graphmir.loaders.names.gene_nodes import KINDS
from graphmir.loaders.names.mirna_spelling import commonest_species
from graphmir.loaders.names.naming import counted
from graphmir.model.cohort import GENE_ASSAYS, NORMAL, Cohort
from graphmir.model.errors import InputError
from graphmir.model.schema import TEXT
from graphmir.model.source import Request, Resolved, Source

# A file of all genes is about a quarter lncRNAs. A file of mRNAs has a few, where annotations disagree.
WHOLE_TRANSCRIPTOME = 0.1


def parse(request: Request) -> Source:
    """The table "samples", and for each role its rows on the log2 scale, with their names as typed."""
    files = request.files
    roles = [role for role in ROLES if files.get(role)]
    if "mirna" not in roles or len(roles) < 2:
        raise InputError("A cohort needs --mirna, and --mrna or --lncrna.")
    if one_file := set(files.get("mrna", ())) == set(files.get("lncrna", ())):
        roles.remove("lncrna")
    chosen = chosen_scales(request.options.get("scale"))
    assays, sheet = read_assays(request, roles, chosen)
    scales = {role: scale_of(assay, role, chosen.get(role)) for role, assay in assays.items()}
    samples, columns, sample_notes = shared_samples(assays, sheet)
    libraries = {
        role: library_sizes(assays[role].values)[columns[role]] for role in roles if scales[role] == COUNTS
    }
    if libraries.keys() >= set(GENE_ASSAYS):
        libraries |= dict.fromkeys(GENE_ASSAYS, libraries["mrna"] + libraries["lncrna"])
    species = commonest_species(assays["mirna"].features["typed"].tolist())

    tables, skipped, notes = {}, [], []
    for role in roles:
        read = assays.pop(role)
        values = read.values.take(columns[role], axis=1)
        if scales[role] != LOG2:
            to_log2(values, libraries.get(role))
        assay = Expression(read.name, read.features, [], values, skipped=read.skipped)
        notes += [*read.notes, _summary(role, assay, scales[role], role in chosen)]
        del read
        assay = assay.without(np.isnan(np.fmax.reduce(values, axis=1)), "no value in any sample")
        tables[role] = packed(assay.features, assay.values)
        skipped.append(assay.skipped)
    left_out = pd.concat(skipped, ignore_index=True)
    normals = int((samples["tissue"] == NORMAL).sum())
    notes += [*sample_notes, f"{counted(len(samples) - normals, 'tumour')} and {counted(normals, 'normal')}."]
    rows_read = len(left_out) + sum(len(tables[role]) for role in roles)
    details = {"scales": scales, "species": request.options.get("species") or species, "one_file": one_file}
    return Source(
        request.kind, request.name, tables | {"samples": samples}, rows_read, details, left_out, notes
    )


def resolve(source: Source, references: References) -> Resolved:
    """The cohort, with one row for each molecule."""
    naming, scales = Naming(references, source), source.details["scales"]
    skipped, notes, named = [source.skipped], [], {}
    for role in (role for role in ROLES if role in scales):
        rows = _named(source.tables[role].drop(columns="values"), role, naming)
        at_fault = rows["reason"].notna()
        if at_fault.all():
            raise InputError(
                f"{rows['file'].iloc[0]}: no row names a molecule ({rows['reason'].iloc[0]}). Is it the right file?"
            )
        skipped.append(skipped_features(rows[at_fault], rows["reason"][at_fault]))
        named[role] = rows[~at_fault]
    files = {role: role for role in named}
    if named.keys() >= set(GENE_ASSAYS):
        skipped += _drop_shared_genes(named, references)
    elif "mrna" in named:
        is_lncrna = _is_lncrna(named["mrna"], references)
        if is_lncrna.any() and (source.details["one_file"] or is_lncrna.mean() >= WHOLE_TRANSCRIPTOME):
            named["lncrna"], named["mrna"], files["lncrna"] = (
                named["mrna"][is_lncrna],
                named["mrna"][~is_lncrna],
                "mrna",
            )
            notes.append(
                f"lncrna: took {counted(is_lncrna.sum(), 'row')} of the mrna file, by their biotype."
            )
        elif source.details["one_file"]:
            notes.append(
                "No gene of the file is known to be a lncRNA. Run `graphmir load genes` to tell them apart."
            )
    assays = {}
    for role, rows in named.items():
        if len(rows):
            assays[role], repeated, told = build_assay(
                role, rows, unpacked(source.tables[files[role]]), scales[files[role]]
            )
            skipped.append(repeated)
            notes += told
    dataset = dataset_of([Cohort(source.name, source.tables["samples"], assays)])
    return Resolved(dataset, pd.concat(skipped, ignore_index=True), [*source.notes, *notes, *naming.notes])


def _summary(role: str, assay: Expression, scale: str, was_chosen: bool) -> str:
    how = "as --scale says" if was_chosen else "by its values"
    became = "" if scale == LOG2 else ", stored as log2(per million + 1)"
    missing = int(np.isnan(assay.values).sum())
    gaps = f" Missing: {counted(missing, 'value')} ({missing / assay.values.size:.1%})." if missing else ""
    return f"{role}: the scale of {assay.name} is {scale}, {how}{became}.{gaps}"


def _named(rows: pd.DataFrame, role: str, naming: Naming) -> pd.DataFrame:
    if role == "mirna":
        return rows.join(naming.mirnas(rows["typed"]).rename(columns={"mirna": "name"}))
    nothing = pd.Series(index=rows.index, dtype=TEXT)
    genes = naming.genes(rows["typed"], rows["id"]).rename(columns={"gene": "name"})
    return rows.join(genes).assign(mature=nothing, locus=nothing)


def _is_lncrna(rows: pd.DataFrame, references: References) -> pd.Series:
    """By the gene reference, or else by the file's own biotype."""
    kinds = references.gene_kinds.reindex(rows["name"]).set_axis(rows.index)
    return kinds.fillna(rows["biotype"].map(KINDS).astype(TEXT)) == "lncrna"


def _drop_shared_genes(named: dict[str, pd.DataFrame], references: References) -> list[pd.DataFrame]:
    """A gene in both files stays in the mRNA file, unless it is known to be a lncRNA."""
    mrna, lncrna = named["mrna"], named["lncrna"]
    from_mrna = mrna["name"].isin(lncrna["name"]) & _is_lncrna(mrna, references)
    from_lncrna = lncrna["name"].isin(mrna["name"][~from_mrna])
    named["mrna"], named["lncrna"] = mrna[~from_mrna], lncrna[~from_lncrna]
    return [
        skipped_features(mrna[from_mrna], "also in the lncrna file"),
        skipped_features(lncrna[from_lncrna], "also in the mrna file"),
    ]
