"""Where to put points' labels, so that none hides a point or another label."""

import numpy as np

from harness.kernels import Array


def label_places(points: Array, size: tuple[float, float], gap: float) -> Array:
    """(n, 2) points in a box of that size -> (n, 2) centres of round labels, `gap` across."""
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
