"""How kernels are compiled and cached, and the bit sets and hash index that they share."""
