# factor 17.5, defense 1.03 beats the starting factor 1.2, defense 0.1: +72.8 points [+65.0, +78.4] on 320 fresh games.
seed: 3
games: 40
boards: [5x5x4]
openings: {random_plies: 2}
self_play: false
gauntlet: []
series: 1
strategies:
  tuned: {use: exponential, factor: 17.5, attack: 1.0, defense: 1.03, depth: 1, epsilon: 0.0, rules: [], temperature: 0.0, ties: random}
  rival: {use: ../counted.py:Counted, epsilon: 0.0, rules: [], temperature: 0.0, ties: random}
