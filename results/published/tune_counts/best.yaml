# The tuned values beat the starting ones: +9.0 points [+7.7, +10.4] on 12,400 fresh games.
# Better values may lie beyond the range searched: the best reach the high end for counts.4 and the low end for their_counts.1. Widen it, and tune again.
seed: 42
games: 100
boards: [11x11x5]
openings: {random_plies: 4}
self_play: false
gauntlet: []
series: 1
strategies:
  tuned: {use: shapes, counts: [2.52, 12.06, 36.6, 202.5], shapes: null, their_counts: [1.21, 5.44, 22.9, 94.0], their_shapes: null, center: null, cells: null, depth: 2, beam: null, epsilon: 0.0, rules: [win, block], temperature: 0.0, ties: random}
  two_ply: {use: two_ply, factor: 3.0, attack: 1.0, defense: 1.0, depth: 2, epsilon: 0.0, rules: [win, block], temperature: 0.0, ties: random}
