# Which mistakes lose games on a large board? Run it, then `mnk review results/mistakes --games 200`.
seed: 42
games: 200
boards: [15x15x5]
openings: {random_plies: 4}
strategies:
  subgame: subgame
  expert: expert
  exponential: exponential
  two_ply: two_ply
  shapes: {use: shapes, depth: 2}
  ultimate: ultimate
gauntlet: [ultimate]
