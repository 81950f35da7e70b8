"""`python -m benchmarks.scale [MODULE...]`."""

import sys

from benchmarks.scale.runner import main

main(sys.argv[1:])
