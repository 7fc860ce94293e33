# At equal time, does `shapes` still beat `exponential`? And what does plain Python cost?
# `python` has the very values of `exponential`, so at equal depth they play the same games.
seed: 42
games: 2000
boards: [11x11x5]
openings: {random_plies: 4}
strategies:
  exponential: {use: exponential, time: 0.006, rules: [win, block]}
  shapes: {use: shapes, time: 0.006, rules: [win, block]}
  python:
    use: plain_exponential.py:evaluate
    as: {role: evaluation, board: flat, sides: [1, -1, 0]}
    time: 0.006
    rules: [win, block]
gauntlet: [exponential]
