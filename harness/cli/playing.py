"""mnk play and serve"""

import typer

commands = typer.Typer()
