"""`python -m hindsight` is the `hindsight` command."""

import sys

from hindsight import _core

if __name__ == "__main__":
    sys.exit(_core.command_line(sys.argv[1:]))
