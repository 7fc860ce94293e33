"""What learners remember, and its files."""
