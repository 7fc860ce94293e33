"""Speed, memory and strength, measured against their targets. Run `python -m benchmarks`."""
