seed: 7
games: 40
boards: [5x5x4]
openings: {file: book.txt}
strategies:
  tuned: {use: exponential, defense: 0}
  rival: counted.py:Counted
tune: {strategy: tuned, parameters: {defense: [0, 0.2, 1]}}
