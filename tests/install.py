"""Installs a build, then moves it to the prefix that the other tests use.

Usage: install.py CMAKE BUILD PREFIX
"""

import shutil
import sys
import tempfile
from pathlib import Path

from commands import run

if __name__ == "__main__":
    cmake, build, prefix = sys.argv[1:]
    if Path(prefix).exists():
        shutil.rmtree(prefix)
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        first = Path(scratch, "prefix")
        run([cmake, "--install", build, "--prefix", first])
        first.rename(prefix)
