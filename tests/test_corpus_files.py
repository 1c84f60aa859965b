import bz2
import gzip
import json
import lzma
import textwrap
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import zstandard
from helpers import made_up_words

import semrep

TEXTS = ["Zoë’s café, naïvely; “open”", "null NA", "the café is open, the door is not"]


def same(first, second):
    return first.words == second.words and (first.counts != second.counts).nnz == 0


def as_csv(separator):
    return pd.DataFrame({"id": [1, 2, 3], "Text": TEXTS}).to_csv(index=False, sep=separator)


JSON_LINES = "\n".join(json.dumps({"id": 1, "text": text}) for text in TEXTS).encode()
FILES = {
    "a.jsonl": JSON_LINES + b'\n\n{"text": null}\n',
    "a.jsonl.gz": gzip.compress(JSON_LINES),
    "a.jsonl.bz2": bz2.compress(JSON_LINES),
    "a.JSONL.xz": lzma.compress(JSON_LINES),
    "a.jsonl.zst": zstandard.compress(JSON_LINES),
    "a.csv": as_csv(",").encode("utf-8-sig"),
    "windows.csv": ("My posts\n\n" + as_csv(";")).replace("\n", "\r\n").encode("cp1252"),
    "a.tsv": as_csv("\t").encode("utf-16"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_records(name):
    Path(name).write_bytes(FILES[name])
    assert same(semrep.train_hal(name), semrep.train_hal(TEXTS))


def test_folders_globs_and_archives(cli):
    Path("my [texts]/inner").mkdir(parents=True)
    names = ["a.txt", "b.TXT", "inner/c.txt"]
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name, text, encoding in zip(names, TEXTS, ("cp1252", "utf-16", "utf-8"), strict=True):
            Path("my [texts]", name).write_text(text, encoding)
            archive.writestr(name, text)
    Path("my [texts]/photo.jpg").write_bytes(b"\xff\xd8\0")
    Path("my [texts]/.hidden.txt").write_text("secret")
    for corpus in ("my [texts]", "my*/**/*.[tT]*", "all.zip"):
        assert same(semrep.train_hal(corpus), semrep.train_hal(TEXTS))
    printed = cli("train", "space=hal", "corpus=my [texts]", "out=s")
    assert "14 words in 3 texts from 3 file(s)" in printed
    assert "photo.jpg" in printed and "windows-1252" in printed


def test_markdown_gives_its_prose():
    Path("a.md").write_text(
        "---\ntitle: no\n---\n# Cats\n\n*Purr* [loudly](http://x.org/a) &amp; "
        "<b>nap</b>\n\n```\ncode\n```\n"
    )
    assert sorted(semrep.train_hal("a.md").words) == ["cats", "loudly", "nap", "purr"]


def test_another_encoding():
    Path("a.txt").write_text("кошка спит", "cp1251")
    assert semrep.train_hal("a.txt", encoding="cp1251").words == ["кошка", "спит"]


@pytest.mark.parametrize(
    ("unit", "texts"),
    [("file", ["a b c d e f"]), ("paragraph", ["a b c d", "e f"]), ("line", ["a b", "c d", "e f"])],
)
def test_the_user_says_what_a_text_is(unit, texts):
    Path("a.txt").write_bytes(b"a b\r\nc d\r\n \r\ne f")
    assert same(semrep.train_hal("a.txt", text=unit), semrep.train_hal(texts))


def prose(words, seed=0):
    rng = np.random.default_rng(seed)
    return " ".join(
        str(word) * int(rng.integers(1, 4)) for word in rng.choice(made_up_words(400), words)
    )


LAYOUTS = {
    "one long line": (prose(12_000), 60, 60),
    "a hard-wrapped book": (
        "\n\n".join(textwrap.fill(prose(60, n), 72) for n in range(200)),
        50,
        50,
    ),
    "wrapped, with no blank lines": (textwrap.fill(prose(12_000), 72), 55, 60),
    "a post on each line": ("\n".join(prose(5 + n % 30, n) for n in range(2000)), 2000, 2000),
    "posts of one length": ("\n".join(prose(12, n) for n in range(2000)), 2000, 2000),
    "a title, then long lines": ("Title\n\n" + "\n".join(prose(300, n) for n in range(40)), 40, 40),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_default_passages(layout):
    text, fewest, most = LAYOUTS[layout]
    Path("a.txt").write_text(text)
    provenance = semrep.train_lsa("a.txt", 5).provenance
    assert fewest <= provenance["passages"] <= most
    assert provenance["tokens"] == len(text.split())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"id,body\n1,hello", "column=NAME"),
        ("a.jsonl", b'{"body": "hello"}', "line 1 has no text under 'text'"),
        ("a.jsonl", b'{"text": "hi"}\n{oops', "line 2 is not JSON"),
        ("a.txt.gz", gzip.compress(b"hello " * 999, mtime=0)[:30], "Cannot read"),
        ("a.txt", b"\x01\x02\0\0", "not plain text"),
        ("a.txt", b"123 456", "no words"),
        ("a.docx", b"PK", "Save it as txt"),
    ],
)
def test_bad_corpora(name, content, cause, refused):
    Path(name).write_bytes(content)
    assert cause in refused("train", "space=hal", f"corpus={name}", "out=s")
    assert not Path("s").exists()


def test_among_many_files_each_is_a_text():
    for number in range(10):
        Path(f"{number}.txt").write_text(LAYOUTS["a post on each line"][0])
    assert semrep.train_hal("*.txt").provenance["texts"] == 10


def test_keep_words_from_a_list_or_a_file():
    Path("keep.txt").write_text("Rare\nabsent\n")
    for keep in ("keep.txt", "rare,absent", ["rare"]):
        assert semrep.train_hal(["a a rare odd"], vocabulary=1, keep_words=keep).words == [
            "a",
            "rare",
        ]
    assert semrep.train_hal(["zz zz viciousness odd"], vocabulary=1).words == ["zz", "viciousness"]
