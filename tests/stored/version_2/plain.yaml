seed: 1
games: 8
series: 4
strategies:
  mine: {use: entries/mine.py:rows_bot, as: cs50}
  learner: pattern_learner
  random: random
