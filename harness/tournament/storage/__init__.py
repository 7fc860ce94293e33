"""A results folder: its manifest and its games."""
