"""From a config to a schedule, shards, stored games and tables."""
