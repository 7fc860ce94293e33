seed: 2
games: 8
faults: forfeit
move_time: 5
strategies:
  class: {use: "submissions/*.py:move", as: cs50}
  random: random
