"""How kernels are compiled and cached, and the bit sets and hash index that they share."""

import lazy_loader

# Each name loads on first use, so that a Position needs no Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
