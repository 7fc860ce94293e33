"""From games to standings, tables and findings."""
