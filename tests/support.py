"""What several test files need: the reference values, and the command as a real process."""

import csv
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests" / "reference"
MNK = [sys.executable, "-m", "harness"]


def reference_rows(name):
    with (REFERENCE / name).open() as file:
        return list(csv.DictReader(file))
