"""Seeded tournaments, statistics and exact answers for heuristics on any m,n,k board.

The names in `__all__` are the public API. Everything else may change between releases.
"""

import lazy_loader

# __init__.pyi lists them. Each loads on first use, so `mnk --help` needn't wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
