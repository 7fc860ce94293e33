# Does the ranking hold as the board grows?
seed: 42
games: 4000
boards: [3x3, 4x4x3, 5x5x4, 7x7x4, 10x10x5]
openings: {random_plies: 2}
strategies: [random, combined, subgame, exponential, two_ply, rule_book, expert]
