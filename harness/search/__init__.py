"""Looking ahead: one alpha-beta search, the evaluations that it takes, and threats."""
