"""`python -m occdash`."""

import sys

from occdash.cli import main

if __name__ == "__main__":
    sys.exit(main())
