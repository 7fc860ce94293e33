"""Entrants in processes of their own: a host for Python, and programs in any language."""
