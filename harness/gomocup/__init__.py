"""A strategy as an engine, for another program's Gomocup manager."""
