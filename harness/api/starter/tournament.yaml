# Play it with: mnk run tournament.yaml
seed: 1
games: 1000                   # for each pairing and board; each side moves first in half
boards: [3x3, 4x4x3]          # width x height x marks in a row
openings: {random_plies: 2}   # so that strategies without chance don't repeat one game

strategies:                   # name: strategy. `mnk list` shows the built-in ones
  random: random
  two_ply: two_ply
  corners: {use: mine.py:corners, bonus: 2}
  cubes: {use: mine.py:cubes, depth: 2}

tune:                         # only `mnk tune` reads this
  strategy: cubes
  parameters: {depth: [1, 2, 3, 4], power: [2, 3, 5]}
