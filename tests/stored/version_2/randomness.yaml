seed: 8
games: 20
series: 10
boards: [5x4x4g]
strategies: [subgame, random]
randomness: {subjects: [subgame], epsilon: [0.1]}
