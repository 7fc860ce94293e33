# Does randomness help? Run it with `mnk randomness`.
seed: 42
games: 40000
series: 1000                  # how long the opponent that learns gets to study a subject
boards: [3x3, 5x5x4]
strategies: [two_ply, rule_book]
randomness:
  epsilon: [0.01, 0.05, 0.2]
  margin: 0.01
  series_count: 120
