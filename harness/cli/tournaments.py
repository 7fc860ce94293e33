"""mnk run, report and replay"""

import typer

commands = typer.Typer()
