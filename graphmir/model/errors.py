"""The errors graphmir raises on purpose. A message names the place, the cause and the way out."""


class GraphmirError(Exception):
    """Any failure that the user can act on. The command line prints it without a traceback."""


class InputError(GraphmirError):
    """A file, option or name is wrong."""


class AnalysisError(GraphmirError):
    """The loaded data cannot support the analysis."""


class DatabaseError(GraphmirError):
    """Neo4j refused or failed the request."""


class DatabaseUnavailableError(DatabaseError):
    """There is no Neo4j to talk to: no Java, no download, or no answer."""
