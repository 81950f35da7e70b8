"""Addresses of public records.

Only an identifier in the range that its publisher issues becomes a link, so invented ones never do.
"""

import re
from urllib.parse import urlencode

_ADDRESSES = {
    r"MI0\d{6}": "https://www.mirbase.org/hairpin/{}",
    r"MIMAT0\d{6}": "https://www.mirbase.org/mature/{}",
    r"D0\d{5}(\d{3})?": "https://meshb.nlm.nih.gov/record/ui?ui={}",
    r"ENS[A-Z]*G0\d{10}": "https://www.ensembl.org/id/{}",
    r"[1-9]\d{0,7}": "https://pubmed.ncbi.nlm.nih.gov/{}/",
}


def address(identifier: object) -> str | None:
    """The page of a miRBase accession, a MeSH id, an Ensembl gene id or a PubMed id."""
    for pattern, template in _ADDRESSES.items():
        if re.fullmatch(pattern, str(identifier)):
            return template.format(identifier)
    return None


def literature_search(mirna: str, disease: str) -> str:
    """A PubMed search for papers on a miRNA, by either arm, and a MeSH disease."""
    stem = re.sub(r"^[a-z]{3,4}-(?=mir|let|lin)|-[35]p$", "", mirna, flags=re.IGNORECASE)
    return "https://pubmed.ncbi.nlm.nih.gov/?" + urlencode({"term": f'"{stem}" AND "{disease}"[MeSH Terms]'})
