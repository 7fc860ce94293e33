"""From a strategy's scores to its moves."""
