seed: 6
games: 20
series: 10
boards: [3x3, 6x3x4]
strategies: [subgame, random]
randomness:
  subjects: [subgame]
  epsilon: [0.1]
