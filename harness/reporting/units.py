"""Times as people read them."""

_UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


def duration(seconds: float) -> str:
    unit = next((unit for unit, size in _UNITS.items() if seconds >= size * 0.9995), "ns")
    return f"{float(f'{seconds / _UNITS[unit]:.3g}'):g} {unit}"
