"""A person against a strategy, in the terminal or a browser."""
