"""What a config allows its users' entries."""

from dataclasses import dataclass

from harness.inputs.values import Range, is_nothing, read_real

# The faults that cost a restart or a wait, and so count towards `max_faults`.
COSTLY_FAULTS = ("timeout", "crash")
SECONDS = Range(above=0, high=86_400)


def read_time_limit(value: object) -> float | None:
    return None if is_nothing(value) else read_real(value, SECONDS)


@dataclass(frozen=True)
class Limits:
    """The config's settings of these names. Times are in seconds, and memory in megabytes."""

    faults: str = "stop"
    move_time: float | None = None
    max_faults: int = 20
    start_time: float = 10.0
    max_memory: int = 500

    @property
    def forfeits(self) -> bool:
        return self.faults == "forfeit"

    @property
    def supervises(self) -> bool:
        return self.forfeits or self.move_time is not None
