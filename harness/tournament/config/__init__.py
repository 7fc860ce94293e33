"""From a YAML file or a dict to a plan and its strategies."""
