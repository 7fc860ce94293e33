"""Prints a Markdown table for each suite, and exits with 1 if any target is missed."""

import argparse
import importlib
import subprocess
import sys

from benchmarks.figures import print_table

SUITES = (
    *("peers", "deep_search", "release", "engine", "gravity_solver", "commands", "classroom"),
    *("review", "report", "programs", "budgets", "strength", "studies", "discovery"),
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"Any of {', '.join(SUITES)}; by default all.")
    chosen = parser.parse_args().suites or SUITES
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"there is no suite named {unknown.pop()}")
    if len(chosen) > 1:
        # A process each: a command's peak memory starts from that of the process that ran it.
        return max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in chosen)
    print(f"\n## {chosen[0]}\n")
    return 0 if print_table(importlib.import_module(f"benchmarks.{chosen[0]}").measure()) else 1


sys.exit(main())
