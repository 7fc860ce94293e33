"""Programs in any language as entrants: their commands, and the protocols that they speak."""
