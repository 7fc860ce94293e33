"""The built-in strategies, which the harness finds through entry points."""
