"""mnk solve, exact and audit"""

import typer

commands = typer.Typer()
