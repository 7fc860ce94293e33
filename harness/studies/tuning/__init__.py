"""Finding a strategy's best options."""
