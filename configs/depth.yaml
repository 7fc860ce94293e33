# What is looking further ahead worth?
seed: 42
games: 4000
boards: [3x3, 5x5x4, 7x7x4]
openings: {random_plies: 2}
strategies:
  depth 1: {use: exponential, depth: 1}
  depth 2: {use: exponential, depth: 2}
  depth 3: {use: exponential, depth: 3}
  depth 4: {use: exponential, depth: 4}
