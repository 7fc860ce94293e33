# How far does counting marks go? tune_shapes.yaml without the shapes. Run it with `mnk tune`.
seed: 42
games: 100
boards: [11x11x5]
openings: {random_plies: 4}
strategies:
  tuned:
    use: shapes
    depth: 2
    rules: [win, block]
    counts: [3, 9, 27, 81]
    their_counts: [3, 9, 27, 81]
  two_ply: {use: two_ply, factor: 3, rules: [win, block]}
tune:
  strategy: tuned
  parameters:
    counts: {around: 3}
    their_counts: {around: 3}
  trials: 1000
