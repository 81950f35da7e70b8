"""Files to tables, and names to the nodes they mean. No database."""
