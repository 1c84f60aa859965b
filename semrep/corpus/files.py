"""A user's corpus: files, folders and globs, read as a stream of texts."""

import codecs
import glob
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path, PurePath
from typing import IO

from semrep.corpus.markdown import prose
from semrep.corpus.scan import END_OF_TEXT
from semrep.errors import SemrepError, existing, suggest
from semrep.formats.tables import MissingColumnError, delimited_rows, records
from semrep.formats.text import (
    NotTextError,
    content_suffix,
    decode,
    line_blocks,
    open_bytes,
    reading,
)
from semrep.options import CorpusOptions
from semrep.progress import progress

_MARKDOWN, _JSON_LINES, _DELIMITED = (".md", ".markdown"), (".jsonl", ".ndjson"), (".csv", ".tsv")
_READABLE = ("", ".txt", ".text", *_MARKDOWN, *_JSON_LINES, *_DELIMITED)
_NOT_PROSE = (".doc", ".docx", ".epub", ".json", ".odt", ".pdf", ".rtf", ".tar", ".tgz", ".xlsx")
_BLANK_LINE = re.compile(r"^[^\S\n]*\n", re.MULTILINE)
_MANY_FILES = 10  # among this many, a file is a text even if its paragraphs are bare lines
_LINES_TO_JUDGE, _FEWEST_POSTS, _WIDEST_WRAP = 500, 100, 135


def has_one_text_per_line(text: str) -> bool:
    """Whether these are many lines that stand alone: few are blank, and they are not wrapped."""
    lines = text[: 1 << 20].split("\n", _LINES_TO_JUDGE)[:-1]
    filled = [line for line in lines if line.strip()]
    if len(filled) < max(_FEWEST_POSTS, 0.95 * len(lines)):
        return False
    width = sorted(map(len, filled))[-len(filled) // 50]
    # A wrapped line ends where its next word would not fit.
    full = sum(len(a) + len(b.split(None, 1)[0]) >= width - 2 for a, b in pairwise(filled))
    return width > _WIDEST_WRAP or full < 0.6 * len(filled)


def cut_into_texts(blocks: Iterable[str], unit: str) -> Iterator[str]:
    """Mark the texts of one file or record, given in blocks of whole lines."""
    for block in blocks:
        if unit == "line":
            block = block.replace("\n", END_OF_TEXT)
        yield _BLANK_LINE.sub(END_OF_TEXT, block) if unit == "paragraph" else block
    yield END_OF_TEXT


def strings(texts: Iterable[str], unit: str) -> Iterator[str]:
    """Strings from a program, each a text unless `unit` cuts them finer."""
    for text in texts:
        if not isinstance(text, str):
            raise SemrepError(f"A corpus is a path or strings, but it holds {type(text).__name__}.")
        yield from cut_into_texts([text.replace(END_OF_TEXT, " ")], unit)


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


class CorpusFiles:
    """The files that `corpus=` names. Reading them fills in what was read and skipped."""

    def __init__(self, options: CorpusOptions) -> None:
        self.options = options
        self.notes: Counter[str] = Counter()
        self.skipped: list[str] = []
        self.files_read = 0
        if options.encoding:
            try:
                codecs.lookup(options.encoding)
            except LookupError:
                raise SemrepError(f"Unknown encoding '{options.encoding}'. Try cp1251.") from None
        pattern = Path(str(options.corpus)).expanduser()
        matches = [] if pattern.exists() else glob.glob(str(pattern), recursive=True)  # noqa: PTH207
        named = sorted(map(Path, matches)) or [existing(pattern, "corpus", also=["reference"])]
        self.alone = len(named) == 1 and named[0].is_file()
        self.paths = list(dict.fromkeys(chain.from_iterable(map(self._files_in, named))))
        self.file_count = len(self.paths)
        if not self.paths:
            raise SemrepError(f"'{pattern}' holds no txt, Markdown, JSONL or CSV files.")

    def _files_in(self, path: Path) -> list[Path]:
        if not path.is_dir():
            if content_suffix(path) in _NOT_PROSE and self.alone:
                raise SemrepError(f"Cannot read '{path}'. Save it as txt, Markdown, JSONL or CSV.")
            return [path] if self._wanted(path, content_suffix(path) not in _NOT_PROSE) else []
        inside = sorted(f for f in path.rglob("*") if not _is_hidden(f.relative_to(path)))
        kinds = (*_READABLE, ".zip")
        return [f for f in inside if f.is_file() and self._wanted(f, content_suffix(f) in kinds)]

    def _wanted(self, path: PurePath, readable: bool) -> bool:
        if not readable:
            self.skipped.append(path.name)
        return readable

    def pieces(self) -> Iterator[str]:
        """The texts, each followed by END_OF_TEXT."""
        sizes = [path.stat().st_size for path in self.paths]
        with progress("Reading the corpus", sum(sizes)) as advance:
            for path, size in zip(self.paths, sizes, strict=True):
                if path.suffix.lower() == ".zip":
                    yield from self._archive(path)
                else:
                    with open_bytes(path) as file:
                        yield from self._file(file, path, content_suffix(path))
                advance(size)

    def _archive(self, path: Path) -> Iterator[str]:
        with reading(path), zipfile.ZipFile(path) as archive:
            members = sorted(name for name in archive.namelist() if not name.endswith("/"))
            self.file_count += len(members) - 1
            for member in members:
                inner = PurePath(member)
                if not _is_hidden(inner) and self._wanted(inner, inner.suffix.lower() in _READABLE):
                    with archive.open(member) as file:
                        yield from self._file(file, path / member, inner.suffix.lower())

    def _blocks(self, file: IO[bytes], name: Path) -> Iterator[str]:
        encodings = set()
        for data in line_blocks(file):
            text, encoding = decode(data, name, self.options.encoding)
            encodings.add(encoding)
            yield text
        self.notes.update(f"read as {encoding}" for encoding in encodings - {"utf-8"})

    def _file(self, file: IO[bytes], name: Path, suffix: str) -> Iterator[str]:
        blocks = self._blocks(file, name)
        try:
            first = next(blocks, "")
        except NotTextError:
            if self.alone or suffix:
                raise
            self.skipped.append(name.name)
            return
        self.files_read += 1
        blocks, unit = chain([first], blocks), self.options.text
        if suffix in _JSON_LINES + _DELIMITED:
            lines = chain.from_iterable(map(io.StringIO, blocks))
            read = self._json_texts if suffix in _JSON_LINES else self._csv_texts
            yield from strings(read(lines, name), unit)
        elif suffix in _MARKDOWN:
            yield from cut_into_texts(map(prose, blocks), unit)
        else:
            if unit == "auto" and self.file_count < _MANY_FILES and has_one_text_per_line(first):
                self.notes["read as one text on each line (text=file joins them)"] += 1
                unit = "line"
            yield from cut_into_texts(blocks, unit)

    def _csv_texts(self, lines: Iterable[str], name: Path) -> Iterator[str]:
        column = self.options.column
        try:
            rows = records(delimited_rows(lines, [column], name), [column], name)
        except MissingColumnError:
            raise SemrepError(
                f"'{name}' has no column '{column}'. Name the one with the text: column=NAME."
            ) from None
        position = next(rows)[1].index(column)
        return (cells[position] for _, cells in rows)

    def _json_texts(self, lines: Iterable[str], name: Path) -> Iterator[str]:
        column = self.options.column
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
            except ValueError:
                raise SemrepError(f"'{name}', line {number} is not JSON.") from None
            fields = record if isinstance(record, dict) else {column: record}
            keys = (
                [column] if column in fields else [k for k in fields if k.lower() == column.lower()]
            )
            if not keys or not isinstance(fields[keys[0]], str | None):
                raise SemrepError(
                    f"'{name}', line {number} has no text under '{column}'. Name its key with "
                    f"column=. {suggest(column, fields, 'It has: ' + ', '.join(fields) + '.')}"
                )
            yield fields[keys[0]] or ""
