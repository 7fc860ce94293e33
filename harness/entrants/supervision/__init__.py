"""Running users' code in processes of its own, within limits."""
