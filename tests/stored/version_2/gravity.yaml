seed: 3
games: 8
boards: [connect4]
openings: {moves: [4, 4453, [39, 32], [d6, d5], 17, 26]}
strategies:
  grid: {use: exponential, sweep: {depth: [1, 2]}}
  shapes: shapes
gauntlet: [shapes]
