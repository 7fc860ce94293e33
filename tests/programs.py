"""A program with habits to choose from: `programs.py PROTOCOL [HABIT]... [--log=FILE]`."""

import os
import random
import select
import sys
import time

HABITS = sys.argv[2:]
LOG = next((each[6:] for each in HABITS if each.startswith("--log=")), os.devnull)


def note(text):
    with open(LOG, "a") as file:  # noqa: PTH123
        file.write(f"{text}\n")


def say(data):
    ending = b"\r" if "cr" in HABITS else b"\r\n" if "crlf" in HABITS else b"\n"
    sys.stdout.buffer.write((data if isinstance(data, bytes) else str(data).encode()) + ending)
    if "buffered" not in HABITS:
        sys.stdout.flush()


def compute(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def misbehave(marks):
    """Only as O, at its second move."""
    if marks == 3 and "crash" in HABITS:
        print("out of luck", file=sys.stderr, flush=True)
        os.abort()
    while marks == 3 and "hang" in HABITS:
        pass
    return marks == 3


def speak_lines():
    for question in sys.stdin:
        note(question.strip())
        _, rows, seed = question.split()
        cells = rows.replace("/", "")
        empty = [cell + 1 for cell, sign in enumerate(cells) if sign == "."]
        is_time = misbehave(len(cells) - len(empty))
        if is_time and "chatty" in HABITS:
            say("thinking...")
        if is_time and "taken" in HABITS:
            say(cells.index("X") + 1)
        elif "scores" in HABITS:
            say(" ".join(str(-cell) if sign == "." else "nan" for cell, sign in enumerate(cells)))
        elif "seeded" in HABITS or "unseeded" in HABITS:
            say(random.Random(int(seed) if "seeded" in HABITS else None).choice(empty))
        else:
            say(empty[0])


def speak_gomocup():
    def move():
        is_time = misbehave(len(stones))
        if "slow" in HABITS and len(stones) < 2:
            compute(0.2)
        if "noisy" in HABITS:
            say(b"MESSAGE depth \xb5\xff\n\nof 3,4 moves\nDEBUG 1,1")
            say("ERROR no book")
        if is_time and "error" in HABITS:
            return say("ERROR no idea")
        cell = next(f"{x},{y}" for y in range(99) for x in range(width) if f"{x},{y}" not in stones)
        cell = stones[0] if is_time and "taken" in HABITS else cell
        if "suggest" in HABITS:
            say(f"SUGGEST {cell}")
            assert next(lines) == f"PLAY {cell}"
        stones.append(cell)
        return say(cell)

    lines, stones, width = (note(line.strip()) or line.strip() for line in sys.stdin), [], 0
    if "noisy" in HABITS:
        say("MESSAGE loaded")
    for line in lines:
        word, _, rest = line.partition(" ")
        if word == "START" and "only15" in HABITS and rest != "15":
            say("ERROR only 15x15")
        elif word in ("START", "RECTSTART", "RESTART") and word not in HABITS:
            stones, width = [], int(rest.split(",")[0] or width)
            say("OK - ready")
        elif word in ("BEGIN", "TURN", "BOARD"):  # BOARD doesn't clear the stones
            given = list(iter(lines.__next__, "DONE")) if word == "BOARD" else []
            stones += [stone[:-2] for stone in given] + [rest] * (word == "TURN")
            move()
        elif word == "END" and "saves" in HABITS:
            time.sleep(0.6)
            note(f"saved, input {'ended' if select.select([0], [], [], 0)[0] else 'open'}")
            return
        elif line.startswith("INFO max_memory") and "clears" in HABITS:
            compute(0.2)
        elif line.startswith("INFO") and "objects" in HABITS:
            key = rest.split()[0]
            say(f"MESSAGE {'Unknown key' if key.endswith('s') else 'Set'}: {key.upper()}")
        elif word == "END" and "lingers" not in HABITS:
            return
        elif word != "INFO" and "silent" not in HABITS:
            say("UNKNOWN")
    time.sleep(600 if "lingers" in HABITS else 0)


if __name__ == "__main__":
    note(f"pid {os.getpid()}")
    speak_gomocup() if sys.argv[1] == "gomocup" else speak_lines()
