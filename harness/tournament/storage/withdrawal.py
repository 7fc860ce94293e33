"""What a manifest keeps of an entry whose games are gone."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from harness.game import Board
from harness.inputs.values import encodable
from harness.players.activity import Activity

LOAD = "load"


@dataclass(frozen=True)
class FaultCount:
    """The games lost by one kind of fault on one board, and the first case."""

    board: str
    kind: str
    games: int
    position: str
    message: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", encodable(self.message))

    @classmethod
    def all_in(cls, board: Board, done: Activity) -> list["FaultCount"]:
        return [
            cls(str(board), kind, each.games, each.position, each.message)
            for kind, each in sorted(done.forfeits.items())
        ]


@dataclass(frozen=True)
class Withdrawal:
    """`opponents` has the others' timeouts and crashes in its games, which still count."""

    reason: str
    faults: list[FaultCount]
    opponents: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "reason", encodable(self.reason))

    @classmethod
    def at_loading(cls, reason: str) -> "Withdrawal":
        return cls(f"it doesn't load: {reason}", [FaultCount("", LOAD, 0, "", reason)])

    @property
    def is_at_loading(self) -> bool:
        return any(each.kind == LOAD for each in self.faults)

    def forgetting(self, names: Container[str]) -> "Withdrawal":
        kept = {name: count for name, count in self.opponents.items() if name not in names}
        return replace(self, opponents=kept)


def too_few_left(withdrawn: Mapping[str, Withdrawal]) -> str:
    reasons = "".join(f"\n  {name}: {each.reason}" for name, each in withdrawn.items())
    return f"no two entries are left to meet, since these are withdrawn:{reasons}"
