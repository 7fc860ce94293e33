# No gain confirmed: weight 4 led the search, but scored +3.4 points [−0.8, +7.5] on 320 fresh games. Keep weight -3.
seed: 6
games: 40
boards: [5x5x4]
openings: {random_plies: 2}
self_play: false
gauntlet: []
series: 1
strategies:
  tuned: {use: ../entries/mine.py:value, as: {role: evaluation, board: array, sides: [1, -1, 0]}, weight: -3, depth: 1, epsilon: 0.0, rules: [], temperature: 0.0, ties: random}
  rival: {use: ../counted.py:Counted, epsilon: 0.0, rules: [], temperature: 0.0, ties: random}
