# Do open threes add anything to counting marks? The weights are what tune_counts.yaml and
# tune_open_threes.yaml find.
seed: 42
games: 4000
boards: [9x9x5, 15x15x5]
openings: {random_plies: 4}
strategies:
  counts: &counts
    use: shapes
    depth: 2
    rules: [win, block]
    counts: [2.52, 12.06, 36.6, 202.5]
    their_counts: [1.21, 5.44, 22.9, 94]
  open threes added:          # weighed as in the defaults of `shapes`
    <<: *counts
    shapes: {.XXX.: 26.9, .XX.X.: 17.9}
    their_shapes: {.XXX.: 3.12, .XX.X.: 7.66}
  open threes tuned in:
    <<: *counts
    counts: [3.01, 11.1, 31.5, 213]
    their_counts: [2.56, 8.07, 22.8, 100.5]
    shapes: {.XXX.: 20.64, .XX.X.: 12.5}
    their_shapes: {.XXX.: 9.64, .XX.X.: 12.74}
  all shapes: {use: shapes, depth: 2, rules: [win, block]}
gauntlet: [counts]
