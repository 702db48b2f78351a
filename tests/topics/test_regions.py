import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from termlens.topics.regions import inside


@given(st.integers(0, 999), st.integers(3, 12))
def test_inside_agrees_with_the_winding_angle(seed, corners):
    rng = np.random.default_rng(seed)
    points, outline = rng.normal(size=(300, 2)), rng.normal(size=(corners, 2))
    rays = (outline[None] - points[:, None]) @ [1, 1j]
    turns = np.angle(np.roll(rays, 1, axis=1) / rays).sum(axis=1) / (2 * np.pi)
    assert (inside(points, outline) == (turns.round() % 2 == 1)).all()


def test_boxes_that_touch_share_no_point():
    points = np.array([(0, 0), (0, 0.5), (0.5, 0), (-0.5, 0), (0, -0.5)])
    boxes = [np.array([(0, 0), (x, 0), (x, y), (0, y)]) for x in (-1, 1) for y in (-1, 1)]
    assert sum(inside(points, box).astype(int) for box in boxes).tolist() == [1] * 5
