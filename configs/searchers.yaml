# The strategies that search or sample, against the best heuristic.
seed: 42
games: 400
boards: [3x3, 7x7x4, 10x10x5]
openings: {random_plies: 4}
strategies: [two_ply, monte_carlo, mcts, ultimate]
