"""Tables for people to read: in Markdown, LaTeX or a notebook."""
