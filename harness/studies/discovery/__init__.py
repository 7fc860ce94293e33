"""Finding a heuristic for a board from nothing."""
