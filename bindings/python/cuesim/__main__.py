"""The `cuesim` command, which is a program of its own within the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    """Becomes the command."""
    os.execv(Path(__file__).with_name("bin") / "cuesim", ["cuesim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
