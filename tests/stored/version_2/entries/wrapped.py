import harness

available = harness.heuristic("available")
