# What is twice the thinking worth? With `nodes` as the budget, the seed fixes the games.
seed: 42
games: 80
boards: [connect4]
openings: {random_plies: 4}
strategies:
  exponential: {use: exponential, rules: [win, block], sweep: {nodes: [100, 400, 1600, 6400]}}
  shapes: {use: shapes, rules: [win, block], sweep: {nodes: [100, 400, 1600, 6400]}}
