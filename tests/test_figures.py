from itertools import combinations

import numpy as np
import pytest
from helpers import made_up_words
from scipy.spatial.distance import pdist, squareform

from semrep.layout import classical_scaling
from semrep.report.figures import drawn
from semrep.study import plots


@pytest.mark.parametrize("seed", range(3))
def test_labels_on_a_crowded_map_do_not_overlap(seed):
    rng, groups = np.random.default_rng(seed), np.arange(48) % 4
    distances = squareform(pdist(rng.normal(size=(48, 2)) + 6 * rng.normal(size=(4, 2))[groups]))
    words = [word * rng.integers(1, 4) for word in made_up_words(48)]
    figure = drawn(
        lambda figure: plots.word_map(figure.subplots(), distances, words, groups), (6.5, 4.4)
    )
    figure.canvas.draw()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts if text.get_text()]
    assert len(boxes) == 48
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_classical_scaling_recovers_points_in_a_plane():
    distances = pdist(np.random.default_rng(0).normal(size=(12, 2)))
    np.testing.assert_allclose(pdist(classical_scaling(squareform(distances))), distances)
