"""mnk compare, tune and randomness"""

import typer

commands = typer.Typer()
