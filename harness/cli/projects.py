"""mnk list, init and check"""

import typer

commands = typer.Typer()
