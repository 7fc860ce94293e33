"""What players of Gomoku call a shape."""

_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight")


def number_name(marks: int) -> str:
    return _NUMBERS[marks]


def usual_name(shape: str, k: int) -> str:
    """For k = 5, `.XXX..` is an open three, `.XX.X.` a split three and `BXXX..` a closed one.

    Only marks that lie within k cells of one another count, so `XX..XX` is two threes that overlap.
    """
    if shape == "playable":
        return f"playable {number_name(k - 1)}"
    if shape == "parity":
        return f"{number_name(k - 1)} with parity"
    inside = shape.strip("B")
    starts = range(max(len(inside) - k, 0) + 1)
    marks = max(inside[start : start + k].count("X") for start in starts)
    name = number_name(marks)
    if marks < shape.count("X"):
        return f"overlapping {name}{'es' if name == 'six' else 's'}"
    if shape[0] == shape[-1] == ".":
        return f"split {name}" if "." in shape.strip(".") else f"open {name}"
    return f"closed {name}" if "BX" in shape else name
