"""Boards, positions, batches of games and random streams."""
