# The fixed strategies on the classic board.
seed: 42
games: 10000
boards: [3x3]
strategies:
  - random
  - constant
  - will_win
  - available
  - combined
  - subgame
  - exponential
  - two_ply
  - rule_book
  - expert
