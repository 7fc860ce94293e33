#!/usr/bin/env python3
"""A Gomocup engine, whose moves depend on the stones and on `INFO shift`."""

import sys

shift = 0
for line in sys.stdin:
    word, *rest = line.split()
    if word in ("START", "RESTART"):
        side, taken = int(rest[0]) if rest else side, []
        print("OK", flush=True)
    elif word == "INFO" and rest[0] == "shift":
        shift = int(rest[1])
    elif word == "BOARD":
        taken = []
    elif word == "TURN" or "," in word:
        x, y = map(int, (rest or [word])[0].split(",")[:2])
        taken.append(y * side + x)
    elif word == "END":
        break
    if word in ("BEGIN", "TURN", "DONE"):
        free = [at for at in range(side * side) if at not in taken]
        taken.append(free[(sum(taken) + shift) % len(free)])
        print(f"{taken[-1] % side},{taken[-1] // side}", flush=True)
