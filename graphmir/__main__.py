"""`python -m graphmir`."""

from graphmir.cli import main

main()
