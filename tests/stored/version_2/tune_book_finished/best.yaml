# defense 1 beats the starting defense 0: +38.8 points [+31.6, +44.6] on 320 fresh games.
seed: 7
games: 40
boards: [5x5x4]
openings: {moves: [['0,0', '1,0'], ['-1,0', '1,1'], [b2, c3], [d2, b4], [13, 7], [8, 18], [a1, c3], [c3, e5], [c2, c4], [b3, d3], [d4, c3], [c4, b2]]}
self_play: false
gauntlet: []
series: 1
strategies:
  tuned: {use: exponential, factor: 5.0, attack: 1.0, defense: 1.0, depth: 1, epsilon: 0.0, rules: [], temperature: 0.0, ties: random}
  rival: {use: ../counted.py:Counted, epsilon: 0.0, rules: [], temperature: 0.0, ties: random}
