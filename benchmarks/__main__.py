"""Prints a Markdown table for each suite, and exits with 1 if any target is missed."""

import argparse
import importlib
import sys

from benchmarks.figures import print_table

SUITES = ("peers", "engine", "commands", "strength", "studies")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"Any of {', '.join(SUITES)}; by default all.")
    chosen = parser.parse_args().suites or SUITES
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"there is no suite named {unknown.pop()}")
    all_met = True
    for name in chosen:
        suite = importlib.import_module(f"benchmarks.{name}")
        print(f"\n## {name}\n")
        all_met &= print_table(suite.measure())
    return 0 if all_met else 1


sys.exit(main())
