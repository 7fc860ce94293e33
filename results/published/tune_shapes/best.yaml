# The tuned values beat the starting ones: +13.0 points [+11.6, +14.3] on 12,400 fresh games.
# Better values may lie beyond the range searched: the best reach the high end for counts.4. Widen it, and tune again.
seed: 42
games: 100
boards: [11x11x5]
openings: {random_plies: 4}
self_play: false
gauntlet: []
series: 1
strategies:
  tuned: {use: shapes, counts: [2.96, 13.7, 43.0, 214.0], shapes: {..XX..: 0.688, .X.X.: 1.77, .XXX.: 26.9, .XX.X.: 17.9, .XXXX.: 450.0}, their_counts: [2.044, 7.13, 24.3, 98.1], their_shapes: {..XX..: 2.65, .X.X.: 0.819, .XXX.: 3.12, .XX.X.: 7.66, .XXXX.: 86.0}, center: null, cells: null, depth: 2, beam: null, epsilon: 0.0, rules: [win, block], temperature: 0.0, ties: random}
  two_ply: {use: two_ply, factor: 3.0, attack: 1.0, defense: 1.0, depth: 2, epsilon: 0.0, rules: [win, block], temperature: 0.0, ties: random}
