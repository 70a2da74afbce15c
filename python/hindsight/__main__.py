"""`python -m hindsight` is the `hindsight` command."""

import sys

from hindsight_command import main

if __name__ == "__main__":
    sys.exit(main())
