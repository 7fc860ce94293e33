"""Intervals, tests and ratings: numbers in, numbers out."""
