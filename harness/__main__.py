"""`python -m harness` is `mnk`."""

from harness.cli.app import launch

launch()
