import numpy as np
import pytest
from scipy.linalg import block_diag, fractional_matrix_power

from graphmir.analytics.regulation import damping


@pytest.mark.parametrize(("most", "parts"), [(60, 1), (25, 3)])
def test_damping_equals_its_formula_and_removes_a_shared_factor(monkeypatch, most, parts):
    monkeypatch.setattr(damping, "_MOST_DAMPED_TOGETHER", most)
    random = np.random.default_rng(0)
    values = random.standard_normal((505, 60)) + random.standard_normal(60)
    mirnas, genes = damping.damped(*np.split(values.astype(np.float32), [5]))

    unit = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    shrinks = []
    for part in np.hsplit(unit[5:], parts):
        products = part.T @ part
        typical = np.median(np.linalg.eigvalsh(products))
        shrinks.append(fractional_matrix_power(products + typical * np.eye(len(products)), -0.5))
    expected = np.corrcoef(unit @ block_diag(*shrinks))[:5, 5:]

    np.testing.assert_allclose(mirnas @ genes.T, expected, atol=1e-4)
    assert np.corrcoef(values)[:5, 5:].mean() > 0.4 > 0.1 > expected.mean()
