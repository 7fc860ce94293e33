# factor 3.26, defense 0.856 beats the starting factor 5, defense 1: +7.7 points [+7.4, +8.0] on 80,000 fresh games.
seed: 42
games: 10000
boards: [9x9x5]
openings: {random_plies: 4}
self_play: false
gauntlet: []
series: 1
strategies:
  two_ply: {use: two_ply, factor: 3.26, attack: 1.0, defense: 0.856, depth: 2, epsilon: 0.0, rules: [win, block, center], temperature: 0.0, ties: random}
  untuned: {use: two_ply, factor: 5.0, attack: 1.0, defense: 1.0, depth: 2, epsilon: 0.0, rules: [win, block, center], temperature: 0.0, ties: random}
