"""The release of graphmir."""

__version__ = "0.1.0"
