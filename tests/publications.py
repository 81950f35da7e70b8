"""Invented files under the names, and in the layouts, of those that `fetch` downloads."""

import gzip
import io
import zipfile
from datetime import date

import pandas as pd

from tests import invented, planted

GENES = [*planted.GENES["mrna"], *planted.GENES["lncrna"], "PSEUDO1"]
IDS = {gene: f"ENSG9{number:010d}" for number, gene in enumerate(GENES)}
# HGNC has no symbol for most lncRNAs, so only GENCODE knows what these are.
UNNAMED = planted.GENES["lncrna"][::2]


def _lines(*rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def _biotype(gene, mrna, lncrna, other):
    return {"GENE": mrna, "LINC": lncrna}.get(gene[:4], other)


def _pairs(prefix):
    pairs = planted.TARGETS[planted.TARGETS["gene"].str.startswith(prefix)]
    return zip(pairs["mirna"].str.replace("mir", "miR") + "-5p", pairs["gene"], strict=True)


def _genes():
    types = ("gene with protein product", "RNA, long non-coding", "pseudogene")
    header = "hgnc_id symbol name locus_type status alias_symbol prev_symbol entrez_id ensembl_gene_id"
    hgnc = [
        (f"HGNC:9{n}", gene, "invented", _biotype(gene, *types), "Approved", "", "", 900000 + n, IDS[gene])
        for n, gene in enumerate(GENES)
        if gene not in UNNAMED
    ]
    types = ("protein_coding", "lncRNA", "processed_pseudogene")
    tags = [f'gene_id "{IDS[g]}.1"; gene_type "{_biotype(g, *types)}"; gene_name "{g}";' for g in GENES]
    return {
        "hgnc_complete_set.txt": _lines(header.split(), *hgnc),
        "gencode.v36.annotation.gtf.gz": _lines(*(("chr1", ".", "gene", 1, 9, *".+.", tag) for tag in tags)),
    }


def _links():
    hmdd = [
        ("other", 90000001, mirna, disease[1], "A title")
        for m, mirna in enumerate(planted.MIRNAS)
        for d, disease in enumerate(invented.DISEASES[:5])
        if (m + d) % 3
    ]
    return {
        "alldata_v4.txt": _lines(("code", "PMID", "miRNA", "disease", "description"), *hmdd),
        "hsa_MTI.csv": _lines(
            ("miRNA", "Target Gene", "Target Gene (Entrez ID)", "Support Type", "References (PMID)"),
            *((m, g, 900000.0 + GENES.index(g), "Functional MTI", 90000002.0) for m, g in _pairs("GENE")),
            separator=",",
        ),
        "encori_lncrna.tsv": _lines(
            ["#please cite:"],
            ("miRNAname", "geneID", "geneName", "geneType", "clipExpNum"),
            *((mirna, IDS[gene], gene, "lncRNA", 2) for mirna, gene in _pairs("LINC")),
        ),
        "ReactomePathways.gmt.zip": _lines(*((f"Path {n}", f"R-HSA-9{n}", *GENES[n::12]) for n in range(12))),
    }


def _xena(project, normals):
    cohort = planted.cohort(normals=normals, tumours=16, shifted=planted.targets_of(planted.MIRNAS[0]))
    samples = cohort.samples
    barcodes = (
        "TCGA-ZZ-" + samples["patient"].str[1:] + samples["tissue"].map({"normal": "-11A", "tumour": "-01A"})
    )
    tables = {role: pd.DataFrame(a.values, a.labels, barcodes) for role, a in cohort.assays.items()}
    genes = pd.concat([tables["mrna"], tables["lncrna"], tables["mrna"][:1].set_axis(["PSEUDO1"])])
    genes = genes.rename(lambda gene: f"{IDS[gene]}.1")
    return {
        f"TCGA-{project}.mirna.tsv.gz": tables["mirna"].to_csv(sep="\t", index_label="miRNA_ID"),
        f"TCGA-{project}.star_tpm.tsv.gz": genes.to_csv(sep="\t", index_label="Ensembl_ID"),
    }


def _packed(name, text):
    if name.endswith(".zip"):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(name.removesuffix(".zip"), text)
        return buffer.getvalue()
    return gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()


def published(**normals):
    """Each file's bytes by its name, with a TCGA cohort of so many normals for each keyword."""
    texts = invented.MIRBASE | {f"desc{date.today().year}.xml.gz": invented.mesh_xml()} | _genes() | _links()
    for project, count in normals.items():
        texts |= _xena(project, count)
    return {name: _packed(name, text) for name, text in texts.items()}
