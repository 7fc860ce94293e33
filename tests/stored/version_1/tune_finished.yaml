seed: 3
games: 40
boards: [5x5x4]
openings: {random_plies: 2}
strategies:
  tuned: {use: exponential, factor: 1.2, defense: 0.1}
  rival: counted.py:Counted
tune:
  strategy: tuned
  parameters:
    factor: {low: 1, high: 20, log: true}
    defense: {low: 0, high: 3}
  trials: 18
