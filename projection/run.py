"""`python -m projection.run` is `perenos project`."""

import sys

from perenos.cli import main

if __name__ == "__main__":
    main(["project", *sys.argv[1:]])
