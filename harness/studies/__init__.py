"""Questions that take several matches and end in a verdict."""
