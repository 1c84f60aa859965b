"""Where words go on a map, and where their labels go."""

import numpy as np

_DIRECTIONS = np.array(
    [(np.cos(turn), np.sin(turn)) for turn in np.radians([0, 180, 90, 270, 45, 135, 315, 225])]
    + [(np.cos(turn), np.sin(turn)) for turn in np.radians(np.arange(22.5, 360, 45))]
)
_RINGS = 40


def classical_scaling(distances: np.ndarray) -> np.ndarray:
    """Torgerson's two-dimensional solution, with a fixed orientation."""
    squares = distances**2
    centered = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centered / 2)
    points = np.zeros((len(distances), 2))
    points[:, : len(values)] = (vectors * np.sqrt(values.clip(0)))[:, ::-1][:, :2]
    return points * np.where(points[np.abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1)


def place_labels(
    anchors: np.ndarray, sizes: np.ndarray, frame: np.ndarray, gap: float
) -> tuple[np.ndarray, np.ndarray]:
    """The nearest free place for each label, and whether it is far enough to need a leader.

    `sizes` are widths and heights, `frame` the two corners to stay within, and `gap` the room
    that a point takes. The most crowded points choose first.
    """
    centers, far = np.zeros_like(anchors), np.zeros(len(anchors), bool)
    taken, halves = anchors, np.full_like(anchors, gap * 0.75)
    nearness = 1 / (gap + np.linalg.norm(anchors[:, None] - anchors, axis=2))
    rings = np.repeat(np.arange(_RINGS), len(_DIRECTIONS))
    directions = np.tile(_DIRECTIONS, (_RINGS, 1))
    to_edge = directions / np.abs(directions).max(axis=1, keepdims=True)
    for index in np.argsort(-nearness.sum(axis=1), kind="stable"):
        half = sizes[index] / 2 + gap * 0.1
        places = anchors[index] + to_edge * (half + gap * 0.8) + directions * rings[:, None] * gap
        clashes = (np.abs(places[:, None] - taken) < half + halves).all(axis=2).sum(axis=1)
        outside = ((places - half < frame[0]) | (places + half > frame[1])).any(axis=1)
        best = np.argmin(clashes + 100 * outside)
        centers[index], far[index] = places[best], rings[best] > 0
        taken, halves = np.vstack([taken, places[best]]), np.vstack([halves, half])
    return centers, far
