"""From a strategy's spec to its moves."""
