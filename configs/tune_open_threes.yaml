# tune_shapes.yaml with no shapes but the open threes. Run it with `mnk tune`.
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
    shapes: {.XXX.: 8, .XX.X.: 8}
    their_shapes: {.XXX.: 8, .XX.X.: 8}
  two_ply: {use: two_ply, factor: 3, rules: [win, block]}
tune:
  strategy: tuned
  parameters:
    counts: {around: 3}
    their_counts: {around: 3}
    shapes: {around: 100}
    their_shapes: {around: 100}
  trials: 1000
