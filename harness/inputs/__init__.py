"""Reading what people type: YAML with line numbers, numbers, names."""
