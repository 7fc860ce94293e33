# Does the textbook table of shapes beat the exponential factor?
seed: 42
games: 4000
boards: [9x9x5, 15x15x5]
openings: {random_plies: 4}
strategies:
  textbook:                   # ten times as much for each mark, and a tenth if one end is blocked
    use: shapes
    depth: 2
    rules: [win, block]
    shapes:
      {.X.: 10, .XX.: 100, .XXX.: 1000, .XXXX.: 10000, BX.: 1, BXX.: 10, BXXX.: 100, BXXXX.: 1000}
  factor 5: {use: two_ply, rules: [win, block]}
  factor 3: {use: two_ply, factor: 3, rules: [win, block]}
gauntlet: [textbook]
