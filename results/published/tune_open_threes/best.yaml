# The tuned values beat the starting ones: +10.3 points [+9.0, +11.6] on 12,400 fresh games.
# Better values may lie beyond the range searched: the best reach the high end for counts.4. Widen it, and tune again.
seed: 42
games: 100
boards: [11x11x5]
openings: {random_plies: 4}
self_play: false
gauntlet: []
series: 1
strategies:
  tuned: {use: shapes, counts: [3.01, 11.1, 31.5, 213.0], shapes: {.XXX.: 20.64, .XX.X.: 12.5}, their_counts: [2.56, 8.07, 22.8, 100.5], their_shapes: {.XXX.: 9.64, .XX.X.: 12.74}, center: null, cells: null, depth: 2, beam: null, epsilon: 0.0, rules: [win, block], temperature: 0.0, ties: random}
  two_ply: {use: two_ply, factor: 3.0, attack: 1.0, defense: 1.0, depth: 2, epsilon: 0.0, rules: [win, block], temperature: 0.0, ties: random}
