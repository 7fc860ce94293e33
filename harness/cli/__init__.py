"""The mnk command: arguments in, calls out."""
