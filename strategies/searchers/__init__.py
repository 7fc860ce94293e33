"""Strategies that search or sample."""

__all__: list[str] = []
