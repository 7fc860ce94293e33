# The factor and the weight on defense, searched together. Run it with `mnk tune`.
seed: 42
games: 6000
boards: [9x9x5]
openings: {random_plies: 4}
strategies:
  tuned: two_ply
  default: two_ply
tune:
  strategy: tuned
  parameters:
    factor: {low: 1.5, high: 16, log: true}
    defense: {low: 0.25, high: 4, log: true}
  trials: 60
