"""mnk train and knowledge"""

import typer

commands = typer.Typer()
