from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import kit.inner
from mine import plain as borrowed

print("loading")
STEP = int((Path(__file__).parent / "step.txt").read_text())


@dataclass
class Weighted:
    weight: float = 2

    def __call__(self, position, move):
        from kit import late

        return self.weight * kit.inner.rate(move) + late.SHIFT * move.cell % STEP
