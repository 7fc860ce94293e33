# Is winning games the same as winning the war? Learners meet fixed strategies in series.
seed: 42
games: 40000
series: 200
boards: [3x3, 5x5x4]
strategies:
  random: random
  two_ply: two_ply
  stubborn: {use: two_ply, ties: first}
  rule_book: {use: rule_book, ties: first}
  pattern_learner: pattern_learner
  opponent_model: opponent_model
