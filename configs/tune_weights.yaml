# The factor and the weight on defense, searched together. Run it with `mnk tune`.
seed: 42
games: 10000
boards: [9x9x5]
openings: {random_plies: 4}
strategies:
  two_ply: two_ply
  untuned: two_ply
tune:
  strategy: two_ply
  parameters:
    factor: {low: 1.5, high: 16, log: true}
    defense: {low: 0.25, high: 4, log: true}
  trials: 60
