"""Where a Neo4j server is, and how to sign in to it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    """`browser_url` is known only for the managed server."""

    uri: str
    username: str
    password: str = field(repr=False)
    database: str = "neo4j"
    browser_url: str | None = None
