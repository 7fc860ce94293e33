"""Playing matches, here or on other processes."""
