import numpy as np
import pytest
from helpers import made_up_words, plain_lsa, random_texts
from scipy import sparse

import semrep
from semrep.models import svd


def assert_is_the_truncated_svd(matrix, count):
    matrix = sparse.csr_array(matrix, dtype=np.float32)
    vectors, values = svd.scaled_singular_vectors(matrix, count)
    dense = matrix.toarray().astype(float)
    exact = np.linalg.svd(dense, compute_uv=False)[:count]
    np.testing.assert_allclose(values, exact, rtol=1e-5, atol=1e-6 * exact[0])
    # Repeated values leave the vectors open, but each must be a singular vector of its value.
    np.testing.assert_allclose(
        vectors.T.astype(float) @ vectors, np.diag(exact**2), atol=1e-5 * exact[0] ** 2
    )
    np.testing.assert_allclose(
        dense.T @ (dense @ vectors), vectors * exact**2, atol=2e-5 * exact[0] ** 3
    )


@pytest.mark.parametrize(
    ("texts", "vocabulary", "dimensions"),
    [(2, 9, 2), (30, 80, 10), (90, 25, 20), (900, 1500, 25), (1500, 800, 40)],
)
def test_vectors_equal_a_dense_svd(texts, vocabulary, dimensions):
    passages = random_texts(np.random.default_rng(texts), texts, 90, vocabulary)
    lsa = semrep.train_lsa(passages, dimensions)
    exact = plain_lsa(passages, lsa.words, dimensions)
    np.testing.assert_allclose(
        lsa.matrix @ lsa.matrix.T, exact @ exact.T, atol=2e-4 * np.abs(exact).max() ** 2
    )
    np.testing.assert_allclose(np.abs(lsa.matrix[:, :2]), np.abs(exact[:, :2]), atol=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_random_matrices(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(620, 1100, 2)
    matrix = sparse.random_array(tuple(shape), density=rng.uniform(0.002, 0.05), rng=rng)
    assert_is_the_truncated_svd(matrix, int(rng.integers(1, 90)))


@pytest.mark.parametrize("rank", [1, 5, 40])
def test_a_rank_below_the_dimensions(rank):
    rows = sparse.random_array((rank, 800), density=0.05, rng=rank).tocsr()
    assert_is_the_truncated_svd(rows[np.arange(900) % rank], 60)


@pytest.mark.parametrize("repeats", [2, 32, 75, 900])
def test_repeated_singular_values(repeats):
    values = np.concatenate([np.full(repeats, 5.0), np.linspace(4, 0.1, 900 - repeats)])
    assert_is_the_truncated_svd(
        sparse.diags_array(np.random.default_rng(0).permutation(values)), 100
    )


def test_a_wide_range_of_singular_values():
    assert_is_the_truncated_svd(sparse.diags_array(0.8 ** np.arange(700)), 30)


def test_the_space_is_the_same_on_any_number_of_threads(monkeypatch):
    texts, spaces = random_texts(np.random.default_rng(1), 1200, 90, 900), []
    for threads in ("1", "3"):
        monkeypatch.setenv("SEMREP_THREADS", threads)
        spaces.append(semrep.train_lsa(texts, 20).matrix)
    np.testing.assert_allclose(*spaces, atol=2e-3)


def test_fewer_dimensions_are_a_slice():
    texts = random_texts(np.random.default_rng(2), 100, 60, 200)
    np.testing.assert_allclose(
        semrep.train_lsa(texts, 30).first(8).matrix, semrep.train_lsa(texts, 8).matrix, atol=1e-5
    )


def test_paragraphs_are_joined_until_a_passage_has_200_words():
    rng = np.random.default_rng(3)
    a, b, c, d, e = (" ".join(rng.choice(made_up_words(300), n)) for n in (150, 49, 1, 260, 30))
    wrapped = d.replace(" ", "\n", 240)
    lsa = semrep.train_lsa([f"{a}\n\n{b}\n\n{c}\n\n{wrapped}\n\n{e}", a, "", "..."], 3)
    exact = plain_lsa([f"{a} {b} {c}", d, e, a], lsa.words, 3)
    np.testing.assert_allclose(np.abs(lsa.matrix), np.abs(exact), atol=1e-4)


def test_too_many_dimensions_name_the_most_that_fit():
    with pytest.raises(semrep.SemrepError, match=r"lsa\.dimensions=3 or less"):
        semrep.train_lsa(["a b", "b c", "c d"], 4)
    with pytest.raises(semrep.SemrepError, match="at least two passages"):
        semrep.train_lsa(["just one text"], 1)


@pytest.mark.parametrize("size", [50, 900])
def test_a_word_that_the_dimensions_ignore_gets_no_vector_of_noise(size):
    lsa = semrep.train_lsa(
        [*random_texts(np.random.default_rng(4), size, 90, size), "quite alone"], 5
    )
    assert lsa.vocabulary.without_vector >= {"quite", "alone"}
