"""`fetch`, and the study that it writes, against a local server that stands in for every publisher."""

import gzip
import html
import tomllib
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from graphmir.loaders import download, publishers
from graphmir.model.errors import InputError
from graphmir.workflows.studies.fetch import fetch
from graphmir.workflows.studies.study import run
from tests import planted, publications
from tests.publications import CLINICAL, ENCORI, GDC, HMDD, MIRBASE, MIRTARBASE, TARGETSCAN
from tests.serving import serving

pytestmark = pytest.mark.slow

PUBLISHED = publications.published(BRCA=8, LUAD=12, OV=0)
SOURCES = {
    "mirbase",
    "mesh",
    "genes",
    "hmdd",
    "mirtarbase",
    "targetscan",
    "lncrna-targets",
    "reactome",
    "BRCA",
}
OF_TARGETS = {"repression", "networks", "enrich", "candidates", "outcomes"}
OF_A_COHORT = {"differential", *OF_TARGETS}


@pytest.fixture
def server(monkeypatch, tmp_path):
    """`https://HOST/PATH` is served as `/HOST/PATH`, and `fetch` knows no other address."""
    real = publishers.publications

    def moved(file):
        return replace(file, url=f"{server.url}/{file.url.partition('://')[2]}")

    def local(names):
        return [
            replace(one, editions=[[*map(moved, files)] for files in one.editions]) for one in real(names)
        ]

    monkeypatch.setattr(publishers, "publications", local)
    monkeypatch.setattr(download, "RETRY", download.RETRY.new(backoff_factor=0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    with serving() as server:
        server.files = dict(PUBLISHED)
        yield server


def withdraw(server, *beginnings):
    server.files = {
        address: body for address, body in PUBLISHED.items() if not address.startswith(beginnings)
    }
    assert len(server.files) < len(PUBLISHED)


def listed_files(study):
    return {step["name"]: step.get("files") for step in tomllib.loads(Path(study).read_text())["load"]}


def test_the_publishers_files_give_a_study_that_runs(server, memory):
    report = run(memory, fetch(memory, "BRCA", "LUAD", "OV", cache="cache"))

    analyses = {f"{name}:{cohort}" for name in OF_A_COHORT for cohort in ("BRCA", "LUAD")}
    runs = {name for name in memory.store.runs() if not name.startswith("quality")}
    without_normals = {f"{name}:OV" for name in OF_TARGETS - {"enrich"}}
    assert runs == {"predict", "compare:BRCA,LUAD", *analyses, *without_normals}
    assert "Skipped differential OV: " in report.read_text()
    assert memory.store.sources().keys() == SOURCES | {"LUAD", "OV"}
    pairs = memory.store.run("networks:BRCA").tables["pairs"]
    assert {network: sorted(genes) for network, genes in pairs.groupby("network")["gene"]} == planted.GENES
    assert set(memory.store.table("associations")["pmids"].explode()) == {20000001, 30000001}
    assert memory.store.cohort("BRCA").is_normal.sum() == 8

    predicted = memory.store.table("targets").query("source == 'targetscan'")
    conserved = planted.TARGETS[planted.TARGETS["gene"].str.startswith("GENE")]
    assert sorted(predicted["mirna"] + predicted["gene"]) == sorted(conserved["mirna"] + conserved["gene"])
    assert set(zip(predicted["evidence"], predicted["score"], strict=True)) == {("predicted", -0.25)}


@pytest.mark.parametrize(
    ("dead", "lost", "skipped"),
    [
        ([MIRBASE], {"mirbase"}, set()),
        (["nlmpubs"], {"mesh"}, set()),
        (["storage", "ftp"], {"genes"}, OF_TARGETS),
        ([HMDD], {"hmdd"}, {"predict"}),
        ([MIRTARBASE], {"mirtarbase"}, set()),
        ([TARGETSCAN], {"targetscan"}, set()),
        ([ENCORI], {"lncrna-targets"}, set()),
        (["reactome"], {"reactome"}, {"enrich"}),
        ([CLINICAL], set(), {"outcomes"}),
        ([GDC], {"BRCA"}, OF_A_COHORT),
        (
            [MIRTARBASE, TARGETSCAN, ENCORI],
            {"mirtarbase", "targetscan", "lncrna-targets"},
            OF_TARGETS - {"outcomes"},
        ),
    ],
)
def test_a_dead_publisher_does_not_stop_the_study(server, memory, cli, dead, lost, skipped):
    withdraw(server, *dead)
    assert "answered 404" in cli("fetch", "BRCA", "--cache", "cache").stderr
    assert listed_files("study.toml").keys() == SOURCES - lost
    page = html.unescape(run(memory, "study.toml").read_text())
    for name in lost or {"clinical"}:
        assert f"{name} could not be downloaded" in page
    done = {name.partition(":")[0] for name in memory.store.runs()} - {"quality"}
    assert done == {"predict", *OF_A_COHORT} - skipped
    for command in {"predict", *OF_A_COHORT}:
        assert (f"Skipped {command}" in page) == (command not in done)


@pytest.mark.parametrize(
    ("dead", "name", "files"),
    [
        (
            f"{MIRBASE}_version_genome",
            "mirbase",
            [
                "hsa.gff3",
                "mature.fa",
                "miRNA.diff",
                "22.1/mature.fa",
                "aliases.txt",
                "miFam.dat",
                "miRNA.dead",
            ],
        ),
        (f"{MIRBASE}_version_files/21", "mirbase", ["22.1/hsa.gff3", "22.1/mature.fa"]),
        (f"{MIRTARBASE}/hsa", "mirtarbase", ["miRTarBase_SE_WR.csv"]),
        (f"{HMDD}/alldata_v4", "hmdd", ["alldata.txt"]),
    ],
)
def test_a_source_goes_on_with_what_can_be_had(server, memory, dead, name, files):
    withdraw(server, dead)
    assert listed_files(fetch(memory, name, cache="cache")) == {name: [f"{name}/{file}" for file in files]}


def test_the_older_names_resolve_with_the_current_mirbase(server, memory):
    withdraw(server, f"{MIRBASE}_version_genome")
    run(memory, fetch(memory, "mirbase", "mirtarbase", cache="cache"))
    targets = memory.store.table("targets")
    assert set(targets.loc[targets["mirna"] == "hsa-mir-9000", "mature"]) == {"hsa-miR-9000-1-5p"}


def test_hmdd_4_is_never_used_alone(server, memory):
    withdraw(server, f"{HMDD}/alldata.txt")
    with pytest.raises(InputError, match=r"(?s)Nothing could be fetched.*alldata.txt: .* 404"):
        fetch(memory, "hmdd", cache="cache")
    assert not Path("study.toml").exists()


@pytest.mark.parametrize(
    ("name", "address", "body", "cause"),
    [
        ("lncrna-targets", ENCORI, publications.ENCORI_ERROR, "The target is not available"),
        ("lncrna-targets", ENCORI, b"miRNAname\tgeneName\n", "encori_lncrna.tsv"),
        ("lncrna-targets", ENCORI, b"\n<!DOCTYPE html><html>Down for maintenance</html>", "a web page"),
        ("lncrna-targets", ENCORI, b"", "holds nothing"),
        ("targetscan", TARGETSCAN, PUBLISHED[TARGETSCAN][:-90], "cut off"),
        ("BRCA", f"{GDC}/TCGA-BRCA.mirna.tsv.gz", b"<Error><Code>NoSuchKey</Code></Error>", "NoSuchKey"),
        ("BRCA", CLINICAL, b'{"message": "Moved"}', "Moved"),
    ],
    ids=range(7),
)
def test_what_is_not_data_is_not_cached(server, cli, name, address, body, cause):
    server.files[address] = body
    said = cli("fetch", "mesh", name, "--cache", "cache").stderr
    assert cause in said.partition("Not everything could be fetched")[2]
    assert not [
        file for file in Path("cache").rglob("*") if file.is_file() and file.read_bytes() == body != b""
    ]
    assert not Path(said.partition("Its place: ")[2].partition("\n")[0]).exists()


def test_a_file_that_is_downloaded_by_hand_completes_the_same_study(server, memory, cli):
    withdraw(server, HMDD, "nlmpubs")
    said = cli("fetch", "hmdd", "mesh", "reactome", "--cache", "cache").stderr
    places = [Path(line.partition("Its place: ")[2]) for line in said.splitlines() if "Its place" in line]
    mesh = next(body for address, body in PUBLISHED.items() if address.startswith("nlmpubs"))
    places[0].with_suffix(".xml").write_bytes(gzip.decompress(mesh))
    places[-1].write_bytes(PUBLISHED[f"{HMDD}/alldata.txt"])

    assert fetch(memory, "hmdd", "mesh", "reactome", cache="cache") == Path("study.toml")
    assert listed_files("study.toml")["mesh"] == [f"mesh/desc{date.today().year}.xml"]
    run(memory, "study.toml")
    assert list(memory.store.runs()) == ["predict"]


def test_an_error_reply_in_the_cache_is_downloaded_again(server, memory):
    file = Path("cache/lncrna-targets/encori_lncrna.tsv")
    file.parent.mkdir(parents=True)
    file.write_bytes(publications.ENCORI_ERROR)
    fetch(memory, "lncrna-targets", cache="cache")
    assert file.read_bytes() == PUBLISHED[ENCORI]


def test_only_refresh_downloads_again_and_no_other_study_is_overwritten(server, memory):
    def fetched(*names, **options):
        server.asked.clear()
        return fetch(memory, *names, cache="cache", **options).name, len(server.asked)

    assert [fetched("hmdd"), fetched("hmdd")] == [("study.toml", 2), ("study.toml", 0)]
    assert fetched("mesh") == ("study-2.toml", 1)
    edited = Path("study.toml").read_text() + "top = 5\n"
    Path("study.toml").write_text(edited)
    withdraw(server, HMDD)
    assert fetched("hmdd", refresh=True) == ("study-3.toml", 2)
    assert (Path("study.toml").read_text(), len(listed_files("study-3.toml")["hmdd"])) == (edited, 2)


def test_names_choose_the_sources():
    def chosen(*names):
        return [publication.name for publication in publishers.publications(names)]

    assert chosen("HMDD", "mesh") == ["mesh", "hmdd"]
    assert chosen("tcga-luad") == [*chosen()[:-1], "LUAD"]
    (strong,) = publishers.publications(("mirtarbase-strong",))
    assert [file.path for file in strong.editions[0]] == ["miRTarBase_SE_WR.csv"]
    with pytest.raises(InputError, match="Cannot fetch 'lung'"):
        chosen("lung")
