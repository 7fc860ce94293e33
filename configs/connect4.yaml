# Which heuristic is best at Connect Four?
seed: 42
games: 1000
boards: [connect4]
openings: {random_plies: 4}
strategies:
  random: random
  expert: expert
  two_ply: two_ply
  exponential depth 4: {use: exponential, depth: 4}
  shapes depth 4: {use: shapes, depth: 4}
  cell table depth 4:       # each cell is worth the number of lines that pass through it
    use: shapes
    depth: 4
    cells:
      - [3, 4, 5, 7, 5, 4, 3]
      - [4, 6, 8, 10, 8, 6, 4]
      - [5, 8, 11, 13, 11, 8, 5]
      - [5, 8, 11, 13, 11, 8, 5]
      - [4, 6, 8, 10, 8, 6, 4]
      - [3, 4, 5, 7, 5, 4, 3]
  mcts: mcts
  ultimate: ultimate
