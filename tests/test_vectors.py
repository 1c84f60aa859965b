import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import random_space, topic_texts

import semrep

WORDS = ["the", "null", "2000", "ice cream", "x-ray", "café", '"', ","]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype(np.float32)
FRAME = pd.DataFrame(MATRIX, WORDS)
LINES = "".join(
    f"{word} {' '.join(map(str, row))} \n" for word, row in zip(WORDS, MATRIX, strict=True)
)
NAMED = FRAME.add_prefix("V")
FILES = {
    "glove.txt": LINES.encode(),
    "glove.txt.gz": gzip.compress(LINES.encode()),
    "fasttext.vec": f"{len(WORDS)} 4\n{LINES}".replace("\n", "\r\n").encode(),
    "pandas.csv": FRAME.to_csv().encode(),
    "headless.csv": FRAME.to_csv(header=False).encode(),
    "excel.csv": ("My vectors\n\n" + NAMED.to_csv(sep=";", decimal=",")).encode("cp1252"),
    "tabs.tsv": NAMED.to_csv(sep="\t", index_label="word").encode("utf-16"),
    "r_write_csv.csv": NAMED.to_csv(quoting=2).encode(),
    "r_write_table.txt": NAMED.to_csv(sep=" ", quoting=2, index_label=False).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_text_formats(name):
    Path(name).write_bytes(FILES[name])
    space = semrep.load(name)
    assert space.words == WORDS
    np.testing.assert_allclose(space.vectors(WORDS), MATRIX, rtol=1e-6)
    np.testing.assert_allclose(space.vector("The X-ray"), MATRIX[0] + MATRIX[4], rtol=1e-5)


def test_an_r_matrix_as_lsafun_stores_it():
    # Saved by R, with version = 2: matrix(1:6 / 2, 3, dimnames = list(c(NA, "Dog", "caf\xe9")))
    space = semrep.load(Path(__file__).with_name("small_space.rda"))
    assert space.words == ["na", "dog", "café"]
    assert space.matrix.tolist() == [[0.5, 2], [1, 2.5], [1.5, 3]]


def test_the_lower_case_form_wins_and_otherwise_the_first():
    Path("v.txt").write_text("Bill 1 0\nbill 0 1\nParis 1 1\nPARIS 2 2\nNew_York 3 1\n")
    space = semrep.load("v.txt")
    assert space.vectors(["Bill", "paris", "new york"]).tolist() == [[0, 1], [1, 1], [3, 1]]


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_round_trip_through_gensim(suffix, cli):
    models = pytest.importorskip("gensim.models", reason="gensim is not installed")
    space, binary = random_space(), suffix == ".bin"
    space.save("s")
    cli("export", "space=s", f"out=ours{suffix}")
    theirs = models.KeyedVectors.load_word2vec_format(f"ours{suffix}", binary=binary)
    assert theirs.index_to_key == space.words and (theirs.vectors == space.matrix).all()
    theirs.save_word2vec_format("theirs", binary=binary)
    back = semrep.load("theirs")
    assert back.words == space.words and (back.matrix == space.matrix).all()


def test_csv_export_of_awkward_words_and_of_reduced_hal(cli, refused):
    Path("v.txt").write_text(LINES + "=sum 1 2 3 4\n", "utf-8")
    cli("export", "space=v.txt", "out=v.csv")
    assert '"\'=sum"' in Path("v.csv").read_text("utf-8")
    assert semrep.load("v.csv").words == [*WORDS, "=sum"]
    semrep.train_hal(topic_texts()).save("hal.semrep")
    cli("export", "space=hal.semrep", "hal.elements=9", "out=h.csv")
    assert np.linalg.norm(semrep.load("h.csv").vector("shark")) == pytest.approx(666)
    assert "hal.elements" in refused("export", "space=hal", "out=all.csv")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.txt", b"a 1 2\nb 1 2\nc 1\nd 1 2\n", "line 3"),
        ("v.txt", b"a 0.1 0.2\nb 0.1 0.2\nc 0.1 0.2 0.3\n", "line 3"),
        ("v.txt", b"a 1 2\nb 1 2\nc 1 nan\n", "'c'"),
        ("v.csv", b"word,d1,d2\na,1,(2)\nb,1,2\nc,1,2\nd,1,2\n", "line 2"),
        ("v.txt", b"5 2\na 1 2\n", "promises 5"),
        ("v.bin", b"2 2\na \0\0\x80?\0\0\x80?\nb \0\0", "truncated"),
        ("v.txt", b"9000000 2\na 1 2\n", "limit"),
        ("v.rda", b"RDX3 nothing", "R data"),
    ],
)
def test_bad_vectors(name, content, cause, refused):
    Path(name).write_bytes(content)
    assert cause in refused("neighbors", "a", f"space={name}")
