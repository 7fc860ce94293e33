"""A renderer of blocks for each medium: the terminal, a notebook, and Markdown or LaTeX."""
