# What does it cost to merge the rules "win" and "block" into one?
seed: 42
games: 100000
boards: [3x3, 4x4x3, 7x7x4]
strategies:
  separate: {use: rule_book, rules: [win, block, open_corner, reply_center]}
  merged: rule_book
  random: random
