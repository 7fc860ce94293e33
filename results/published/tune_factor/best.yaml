# No gain: nothing tried beats the starting values. Keep factor 5.
seed: 42
games: 40000
boards: [7x7x4, 9x9x5]
openings: {random_plies: 4}
self_play: false
gauntlet: []
series: 1
strategies:
  two_ply: {use: two_ply, factor: 5.0, attack: 1.0, defense: 1.0, depth: 2, epsilon: 0.0, rules: [win, block, center], temperature: 0.0, ties: random}
  untuned: {use: two_ply, factor: 5.0, attack: 1.0, defense: 1.0, depth: 2, epsilon: 0.0, rules: [win, block, center], temperature: 0.0, ties: random}
