from .batch import Batch as Batch, Games as Games, Turns as Turns
from .board import Board as Board
from .openings import Openings as Openings
from .position import MARKS as MARKS, Position as Position
