"""Exact answers: perfect play, true odds and best responses."""
