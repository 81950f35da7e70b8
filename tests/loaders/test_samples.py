import pytest

from graphmir.loaders.sample_sheet import read_sheet, tissue_of
from graphmir.loaders.samples import sample_names, sample_table
from graphmir.model.errors import InputError
from tests.invented import write


def described(tmp_path, names, *texts):
    paths = write(tmp_path, {f"{'more ' * at}sheet.csv": text for at, text in enumerate(texts)})
    samples, notes = sample_table(names, [read_sheet(path) for path in paths])
    return samples.set_index("sample"), " ".join(notes)


def test_barcodes_of_any_length_or_separator_are_one_sample():
    labels = [
        "TCGA-ZZ-0001-01A-11R-A000-13",
        "TCGA.ZZ.0001.01A",
        "tcga_zz_0001_01",
        "TCGA.ZZ.0001.01.1",
        "TCGA-ZZ-0001",
    ]
    assert set(sample_names([labels]).values()) == {"TCGA-ZZ-0001-01"}


def test_a_patient_with_two_tumours_is_neither():
    assert (
        sample_names([["TCGA-ZZ-0001"], ["TCGA-ZZ-0001-01", "TCGA-ZZ-0001-06"]])["TCGA-ZZ-0001"]
        == "TCGA-ZZ-0001"
    )


def test_names_that_r_changed_match_unless_one_file_tells_them_apart():
    assert sample_names([["1-N", "a 2"], ["X1.N", "A.2"]]) == {
        "1-N": "1-N",
        "X1.N": "1-N",
        "a 2": "a 2",
        "A.2": "a 2",
    }
    assert sample_names([["1-2", "1.2"], ["1.2"]]) == {"1-2": "1-2", "1.2": "1.2"}


def test_tissue_from_the_barcode():
    samples, notes = sample_table(f"TCGA-ZZ-0001-{code}" for code in ("01", "06", "11", "20"))
    assert samples["tissue"].tolist() == ["tumour", "tumour", "normal"]
    assert set(samples["patient"]) == {"TCGA-ZZ-0001"}
    assert notes == [
        "Left out, as neither normal nor tumour: TCGA-ZZ-0001-20.",
        "Metastatic, and counted as tumours: TCGA-ZZ-0001-06.",
    ]


@pytest.mark.parametrize(
    ("tissue", "words"),
    [
        (
            "normal",
            [
                "Normal",
                "N",
                "Solid Tissue Normal",
                "non-tumor",
                "paracarcinoma",
                "tumor-adjacent normal",
                "healthy control",
            ],
        ),
        ("tumour", ["Tumor", "T", "Primary Tumor", "Metastatic", "lung adenocarcinoma", "case"]),
        (None, ["breast", "abnormal", "no tumour", "tumor free", "tumor control", "benign", "0"]),
    ],
)
def test_words_for_tissues(tissue, words):
    assert [tissue_of(word) for word in words] == [tissue] * len(words)


def test_a_sheet_gives_tissue_patient_batch_and_facts(tmp_path):
    text = "Sample,Tissue,Patient,batch,age,stage,cohort\n"
    text += "a,Tumor,007,1,61.5,II,x\nb,Normal,007,2,[Not Available],,x\n"
    samples, notes = described(tmp_path, ["a", "b", "c"], text)
    assert samples.loc["a"].to_dict() == {
        "patient": "007", "tissue": "tumour", "batch": "1", "age": 61.5, "stage": "II", "sheet_cohort": "x"
    }  # fmt: skip
    assert samples.dtypes.astype(str).to_dict() == dict.fromkeys(samples, "str") | {"age": "float64"}
    assert samples.index.tolist() == ["a", "b"]
    assert "neither normal nor tumour: c" in notes


def test_batch_and_patient_under_other_headings(tmp_path):
    samples, _ = described(tmp_path, ["a"], "sample,tissue,Individual,Batch ID\na,T,7,2\n")
    assert samples.loc["a"].to_dict() == {"patient": "7", "tissue": "tumour", "batch": "2"}


def test_a_sheet_of_patients_describes_their_samples_and_leaves_the_normals_normal(tmp_path):
    text = "bcr_patient_barcode,type,days\nTCGA-ZZ-0001,carcinoma,30\n"
    samples, _ = described(tmp_path, ["TCGA-ZZ-0001-01", "TCGA-ZZ-0001-11"], text)
    assert samples[["tissue", "days"]].to_numpy().tolist() == [["tumour", 30], ["normal", 30]]


def test_a_column_of_numbers_with_a_stray_word_is_reported(tmp_path):
    text = "sample,tissue,age,batch\na,T,61,1.0\nb,T,48,1\nc,T,about 50,2\n"
    samples, notes = described(tmp_path, list("abc"), text)
    assert "'age' is kept as text. sheet.csv, line 4: 'about 50' is not a number" in notes
    assert samples["batch"].tolist() == ["1", "1", "2"]


def test_a_second_sheet_may_describe_the_first_ones_patients(tmp_path):
    first = "sample,tissue,condition,patient\na,breast,tumor,p\nb,breast,normal,p\n"
    samples, _ = described(tmp_path, ["a", "b"], first, "patient,type,days\np,carcinoma,30\n")
    assert samples.to_dict("list") == {
        "patient": ["p", "p"],
        "tissue": ["tumour", "normal"],
        "sheet_tissue": ["breast", "breast"],
        "days": [30, 30],
    }


def test_a_group_that_is_no_tissue_is_a_fact(tmp_path):
    samples, _ = described(tmp_path, ["TCGA-ZZ-0001-01"], "sample,group\nTCGA-ZZ-0001-01A,LumA\n")
    assert samples.iloc[0].to_dict() == {"patient": "TCGA-ZZ-0001", "tissue": "tumour", "group": "LumA"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample,tissue\na,tumour\nb,liver\n", "line 3: 'liver' in column 'tissue' is neither"),
        ("sample,tissue\na,tumour\na,normal\n", "lines 2 and 3: both describe a"),
        ("sample,tissue\nTCGA-ZZ-0001-06,normal\n", "its barcode is a metastasis's"),
        ("sample,tissue\nz,normal\n", "does not say which of them are tumours"),
        ("gene,value\nFIN1,2\n", "found no column for 'sample'"),
    ],
)
def test_a_sheet_that_cannot_be_right_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        described(tmp_path, ["a", "TCGA-ZZ-0001-06"] if "TCGA" in text else ["a"], text)


@pytest.mark.parametrize("name", ["2020-02-13", "newstyle"])
def test_real_gdc_sheets_agree_with_their_barcodes(data, name):
    sheet = read_sheet(data / f"formats/gdc/gdc_sample_sheet.{name}.tsv")
    names = sample_names([sheet.rows["sample"].tolist()]).values()
    assert sheet.rows["tissue"].notna().all()
    assert sample_table(names, [sheet])[0][["sample", "patient", "tissue"]].equals(sample_table(names)[0])
