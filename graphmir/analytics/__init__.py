"""Tables and arrays to tables, one module a method. No database, file or printing."""
