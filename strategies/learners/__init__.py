"""Strategies that remember earlier games of a series."""

__all__: list[str] = []
