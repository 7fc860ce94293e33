"""What a run found beyond its tables: its sentences, its budget curves and its exact odds."""
