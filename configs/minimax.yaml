# Does subgame work in minimax? Each depth meets a perfect and a random player.
seed: 42
games: 20000
boards: [3x3]
gauntlet: [perfect, random]
strategies:
  depth 1: {use: subgame, depth: 1}
  depth 2: {use: subgame, depth: 2}
  depth 3: {use: subgame, depth: 3}
  depth 4: {use: subgame, depth: 4}
  depth 5: {use: subgame, depth: 5}
  depth 6: {use: subgame, depth: 6}
  perfect: perfect
  random: random
