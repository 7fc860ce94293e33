# Try the entries with: mnk check class.yaml. Play them with: mnk run class.yaml
seed: 1
games: 200                    # for each pairing; each side moves first in half
boards: [3x3]
openings: {random_plies: 2}   # so that bots without chance don't repeat one game

faults: forfeit               # a move that fails loses that game, and the others play on
move_time: 1                  # seconds for one move
max_faults: 20                # timeouts and crashes, after which an entry is withdrawn

strategies:
  # An entry for each file, named after it. `as` says what the function is given, and returns.
  students: {use: "submissions/*.py:choose_move", as: {role: bot, board: flat, marks: [X, O, " "]}}
  reference: two_ply

# require: {reference: 45%}   # to grade by a fixed bar: each entry must score this against `reference`
