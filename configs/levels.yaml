# The order of the easy, medium and hard opponents that `mnk serve` offers, and `expert` beside them.
seed: 1
games: 200
boards: [3x3, connect4, 15x15x5]
openings: {random_plies: 1}
strategies: [available, subgame, expert, two_ply, ultimate]
