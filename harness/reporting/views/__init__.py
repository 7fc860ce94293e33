"""Each result in words, tables and boards: as blocks, which any medium can render."""
