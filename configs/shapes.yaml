# What are shapes worth? The tuned defaults against counting marks alone, for several k.
seed: 42
games: 1000
boards: [4x4x3, 7x7x4, 11x11x5, 13x13x6]
openings: {random_plies: 4}
strategies:
  shapes: {use: shapes, depth: 2, rules: [win, block]}
  two_ply: {use: two_ply, rules: [win, block]}
  factor 3: {use: two_ply, factor: 3, rules: [win, block]}
gauntlet: [shapes]
