"""The one place where names resolve.

A loader's `resolve(source, references)` makes a `Naming`, asks it for each column of typed names, and
builds its result with `dataset_of`.
"""

from graphmir.loaders.names.naming import Naming, dataset_of
from graphmir.loaders.names.references import References

__all__ = ["Naming", "References", "dataset_of"]
