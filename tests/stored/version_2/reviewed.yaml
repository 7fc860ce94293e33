seed: 5
games: 8
strategies: [random, subgame]
