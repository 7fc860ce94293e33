"""Where an axis ends and where labels go, which takes no plotting library."""

from collections.abc import Sequence

import numpy as np

from harness.kernels import Array
from harness.stats.ratings import Rating


def rating_axis(ratings: Sequence[Rating]) -> tuple[float, float]:
    """The ends of an axis that holds every interval, with room to show the open ones."""
    least = min((each.low if each.has_floor else each.elo for each in ratings), default=0)
    most = max((each.high if each.has_ceiling else each.elo for each in ratings), default=0)
    room = max(0.15 * (most - least), 1.0)
    return (
        least - room * any(not each.has_floor for each in ratings),
        most + room * any(not each.has_ceiling for each in ratings),
    )


def label_places(points: Array, size: tuple[float, float], gap: float) -> Array:
    """(n, 2) points in a box of that size -> (n, 2) centres of round labels, `gap` across.

    None hides a point or another label.
    """
    steps = (np.arange(gap / 2, side - gap / 2, gap / 4) for side in size)
    spots = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)
    # How far each spot is from touching anything; in a full box, the least crowded one serves.
    room = np.min([np.hypot(*(spots - point).T) for point in points], axis=0) - 0.75 * gap
    places = []
    for point in points:
        distances = np.hypot(*(spots - point).T)
        place = spots[np.where(room >= min(0, room.max()), distances, np.inf).argmin()]
        room = np.minimum(room, np.hypot(*(spots - place).T) - gap)
        places.append(place)
    return np.array(places)
