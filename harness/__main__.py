"""`python -m harness` is `mnk`."""

from harness.cli.app import main

main()
