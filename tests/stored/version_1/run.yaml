games: 8
series: 4
openings: {random_plies: 1}
strategies:
  patterns: {use: pattern_learner, memory: pattern_learner.json}
  model: {use: opponent_model, ties: learned, memory: opponent_model.json}
  classic: two_ply
