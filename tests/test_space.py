import numpy as np
import pytest
from helpers import cosine, made_up_words, random_space
from scipy.spatial.distance import cdist

import semrep
from semrep.spaces.dense import DenseSpace


@pytest.mark.parametrize("seed", range(4))
def test_batches_equal_one_at_a_time(seed):
    space, rng = random_space(seed), np.random.default_rng(seed)
    first, second = (
        [" ".join(rng.choice(space.words, rng.integers(1, 4))) for _ in range(40)] for _ in range(2)
    )
    a, b = (
        np.array(
            [sum(space.matrix[space.words.index(w)].astype(float) for w in t.split()) for t in side]
        )
        for side in (first, second)
    )
    np.testing.assert_allclose(space.vectors(first), a)
    np.testing.assert_allclose(space.lengths(first), np.linalg.norm(a, axis=1))
    np.testing.assert_allclose(space.cosines(first, second), list(map(cosine, a, b)), atol=1e-12)
    np.testing.assert_allclose(
        space.cosine_matrix(first, second), 1 - cdist(a, b, "cosine"), atol=1e-12
    )
    words = space.words[:9]
    singly = [[space.similarity(one, other) for other in words] for one in words]
    np.testing.assert_allclose(singly, space.cosine_matrix(words), atol=1e-12)
    scaled = 666 * a / np.linalg.norm(a, axis=1, keepdims=True)
    for r in (1, 2, 3):
        np.testing.assert_allclose(
            space.distance_matrix(first, r), cdist(scaled, scaled, "minkowski", p=r), atol=1e-3
        )
    exact = np.argsort(cdist(a, space.matrix, "cosine"), axis=1)
    for n in (30, 5, 60):  # the second is remembered, and the third must not be
        assert (space.neighborhoods(first, n)[0] == exact[:, :n]).all()


def test_long_runs_of_one_word():
    space = random_space()
    first, second = np.repeat(space.words[:4], 200).tolist(), space.words * 4
    np.testing.assert_allclose(
        space.cosines(first, second), space.cosine_matrix(space.words[:4], space.words).ravel()
    )


def test_a_word_leads_its_equals_and_the_rest_go_by_frequency():
    words = made_up_words(60)
    space = DenseSpace(words, np.tile([0.3, 0.7], (60, 1)))
    assert space.neighbors(words[40], 3).word.tolist() == [words[40], words[0], words[1]]


def test_a_minimum_frequency_for_neighbors():
    assert random_space().neighbors("aaa", 500, min_frequency=150).frequency.min() == 150


def test_the_public_interface(lsa):
    assert lsa.words[0] == "the"
    np.testing.assert_allclose(
        lsa.vector("Praying  mantis"), lsa.vector("praying") + lsa.vector("mantis")
    )
    assert lsa.neighbors("ran", 20).word.tolist()[0] == "ran"
    assert (lsa.similarity("ran", "RAN"), lsa.distance("ran", "ran")) == (1, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hosre", "Did you mean .*horse"),
        ("B12", "'b12'"),
        ("horse qqqqq", "'qqqqq'"),
        ("...", "Unknown"),
        ("", "empty"),
    ],
)
def test_an_unknown_word_is_never_a_zero(lsa, text, message):
    with pytest.raises(semrep.UnknownWordError, match=message):
        lsa.similarity("horse", text)
