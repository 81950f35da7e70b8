"""The baseline: well-studied miRNAs for well-studied diseases, (miRNA degree + 1) x (disease degree + 1)."""

import numpy as np

from graphmir.analytics.problem import Problem
from graphmir.analytics.semantic import Matrix

COLD_START = True


def score(problem: Problem) -> Matrix:
    """The product of the two degrees, each plus one."""
    return np.outer(problem.mirna_degrees + 1.0, problem.disease_degrees + 1.0)


def leave_one_out(problem: Problem) -> Matrix:
    """Leaving a pair out takes one from both of its degrees."""
    return 1.0 * problem.mirna_degrees[problem.rows] * problem.disease_degrees[problem.columns]
