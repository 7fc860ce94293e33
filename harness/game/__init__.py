"""Boards, positions, batches of games and random streams."""

import lazy_loader

# Each name loads on first use, so that a Position needs no Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
