import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact

from graphmir.analytics.enrichment import enriched_sets
from graphmir.model.errors import AnalysisError, InputError
from graphmir.workflows.enrich import enrich
from tests import planted

REWIRED = planted.targets_of(planted.MIRNAS[0])[:20]
SETS = {"planted": [*REWIRED[:15], "UNTESTED"], "other": planted.GENES["mrna"][1::2], "tiny": REWIRED[:2]}
MEMBERSHIPS = pd.DataFrame(
    [(name, gene, "sets") for name, genes in SETS.items() for gene in genes],
    columns=["pathway", "gene", "source"],
)


def test_p_values_equal_fishers_exact_test_among_the_tested_genes():
    random = np.random.default_rng(0)
    genes = np.array([f"G{number}" for number in range(400)])
    tested, chosen = set(genes[:300]), set(genes[:60])
    sets = {f"set {n}": set(random.choice(genes[: random.integers(80, 400)], 10 + 3 * n)) for n in range(30)}
    memberships = pd.DataFrame(
        [(name, gene) for name in sets for gene in sets[name]], columns=["pathway", "gene"]
    )
    table = enriched_sets(chosen, tested, pd.concat([memberships] * 2), (1, 500))
    assert len(table) == 30
    for row in table.itertuples():
        inside, outside = sets[row.pathway] & tested, tested - sets[row.pathway]
        counts = [[len(side & chosen), len(side - chosen)] for side in (inside, outside)]
        assert row.p == pytest.approx(fisher_exact(counts, alternative="greater").pvalue, rel=1e-9, abs=0)
        assert row.genes == ", ".join(sorted(inside & chosen))
    assert table["fdr"].to_numpy() == pytest.approx(false_discovery_control(table["p"]))


def test_finds_the_planted_set(tmp_path):
    cohort = planted.cohort(shifted=[planted.MIRNAS[0], *REWIRED])
    session = planted.session_with(tmp_path, cohort, memberships=MEMBERSHIPS)
    table = enrich(session, "lab")
    assert table[["pathway", "hits", "size"]].to_numpy().tolist() == [["planted", 15, 15], ["other", 0, 120]]
    assert table["fdr"][0] < 1e-15
    assert "led by planted" in session.store.run("enrich:LAB").findings[0]

    session.figures = True
    assert enrich(session, "LAB", mirna="miR-9000")["p"].tolist() == [1]
    assert planted.drawn(session, "enrich:LAB") == ["enrichment"]
    with pytest.raises(AnalysisError, match="No gene set has 200 to 500"):
        enrich(session, "LAB", min_size=200)
    with pytest.raises(InputError, match="Loaded: sets"):
        enrich(session, "LAB", source="kegg")


def test_an_empty_network_enriches_nothing(tmp_path):
    table = enrich(planted.session_with(tmp_path, planted.cohort(), memberships=MEMBERSHIPS), "LAB")
    assert table[["hits", "fold", "p"]].to_numpy().tolist() == [[0, 0, 1]] * 2


def test_without_gene_sets_it_says_how_to_load_them(tmp_path):
    with pytest.raises(AnalysisError, match="load genesets"):
        enrich(planted.session_with(tmp_path, planted.cohort()), "LAB")
