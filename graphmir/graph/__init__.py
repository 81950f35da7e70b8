"""The connection, the managed server, the bulk writer and the pulls."""
