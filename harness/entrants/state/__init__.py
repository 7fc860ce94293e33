"""Bots that keep state through a game: finding them out, and playing them afresh."""
