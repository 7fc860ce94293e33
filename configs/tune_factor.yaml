# Is 5 the right factor? A sweep of two_ply against its own defaults. Run it with `mnk tune`.
seed: 42
games: 40000
boards: [7x7x4, 9x9x5]
openings: {random_plies: 4}
strategies:
  two_ply: two_ply
  untuned: two_ply
tune:
  strategy: two_ply
  parameters:
    factor: [1.5, 2, 2.5, 3, 4, 5, 8, 16]
