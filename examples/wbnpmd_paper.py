"""The main results of Xie et al. 2019 (WBNPMD), on the authors' matrices. It needs no database.

GRAPHMIR_DATA=/path/to/data python examples/wbnpmd_paper.py
"""

import os
from pathlib import Path

import graphmir

data = Path(os.environ["GRAPHMIR_DATA"])
benchmark = data / "wbnpmd_benchmark"
metrics = ["auroc", "aupr", "map"]

with graphmir.open() as workspace:
    print("Leave-one-out at each beta")
    sweep = workspace.evaluate(beta_sweep=True, benchmark=benchmark)
    print(sweep[["method", "beta", *metrics]].round(4).to_string(index=False))

    print("\n5-fold cross-validation, twice (the paper repeats it 100 times)")
    methods = ["wbnpmd", "rwrmda", "rlsmda"]
    folds = workspace.evaluate(protocol="kfold", repeats=2, bootstrap=0, method=methods, benchmark=benchmark)
    print(folds[["method", *metrics, "auroc_sd"]].round(4).to_string(index=False))

    print("\nCase studies: how many of the top 50 other databases confirm")
    top = workspace.predict(
        disease=["Prostate Neoplasms", "Colorectal Neoplasms", "Lung Neoplasms"],
        top=50,
        check=data / "validation" / "case_study_evidence.tsv",
        benchmark=benchmark,
    )
    print(top.groupby("disease")["confirmed"].sum().to_string())
