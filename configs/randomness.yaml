# Does randomness help? Run it with `mnk randomness`.
seed: 42
games: 40000
series: 500                   # how long the opponent that learns gets to study a subject
boards: [3x3, 5x5x4]
strategies:
  two_ply: two_ply
  rule_book: rule_book
  rival: two_ply              # an opponent of equal strength on every board
randomness:
  subjects: [two_ply, rule_book]
  epsilon: [0.01, 0.05, 0.2]
  margin: 0.01
  series_count: 600
