seed: 6
games: 40
boards: [5x5x4]
openings: {random_plies: 2}
strategies:
  tuned: {use: entries/mine.py:value, as: {role: evaluation, board: array}, weight: -3}
  rival: counted.py:Counted
tune: {strategy: tuned, parameters: {weight: [-3, 0, 4]}}
