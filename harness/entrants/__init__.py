"""From a strategy's spec to a player."""
