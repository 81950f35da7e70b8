"""One module a group of commands. Each registers itself on `graphmir.cli.app.app`."""
