"""Time and memory at the usual size and at ten times it. Each module has `JOBS`."""
