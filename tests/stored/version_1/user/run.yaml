seed: 5
games: 8
boards: [4x4x3]
openings: {random_plies: 1}
strategies:
  mine: {use: mine.py:central, pull: 2}
  lines: {use: mine.py:squares, depth: 2}
  random: random
