seed: 4
games: 8
boards: [5x5x4]
openings: {file: book.txt}
strategies: {lines: subgame, beam: {use: exponential, depth: 3, beam: 3}}
