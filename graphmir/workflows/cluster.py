"""Sending parallel work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphmir.model.errors import InputError


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Inside this block, folds, permutations and cohorts run on the Dask scheduler at `address`."""
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask. In graphmir's folder: pip install '.[dask]'") from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client, parallel_config(backend="dask"):
        yield
