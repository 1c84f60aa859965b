"""Text to token ids, at compiled speed.

Compiled code only cuts text at ASCII spaces and punctuation and finds the distinct chunks.
`tokenize` then sees each distinct chunk once, so the rule for words stays in one place.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from semrep import limits, parallel
from semrep.corpus.tokens import tokenize
from semrep.native import compiled, lowest_bit

END_OF_TEXT = "\0"
# Breaks stand among the token ids as negative numbers; the lower, the stronger.
LINE, PARAGRAPH, TEXT = -1, -2, -3
BLOCK_SIZE = 1 << 22

_NEWLINE, _SPACE = 10, 32
_WORD_END = re.compile(rb"[^\x01- ][\0- ]")
# Each byte in lower case, or 0 if it ends a chunk. Bytes past ASCII never do.
_FOLDED = np.array(
    [ord(chr(b).lower()) if chr(b).isalpha() or b == ord("'") else 0 for b in range(128)]
    + list(range(128, 256)),
    dtype=np.uint8,
)
_SCRAMBLE, _LOW_BITS, _HIGH_BITS = map(
    np.uint64, (0x9E3779B97F4A7C15, 0x0101010101010101, 0x8080808080808080)
)
_ONE = np.uint64(1)


@compiled
def _find_starts(data: np.ndarray, folded: np.ndarray, starts: np.ndarray) -> np.int64:
    """Fold the bytes, and list where each chunk or break starts, without a branch."""
    found, in_chunk = np.uint64(0), False
    for at, byte in enumerate(data):
        folded[at] = letter = _FOLDED[byte]
        starts[found] = at
        found += np.uint64(((letter != 0) & (not in_chunk)) | (byte == _NEWLINE) | (byte == 0))
        in_chunk = letter != 0
    return np.int64(found)


@compiled
def _before_zero(eight: np.uint64) -> tuple[np.uint64, int]:
    """Of eight bytes, those before the first zero, and their number."""
    zeros = (eight - _LOW_BITS) & ~eight & _HIGH_BITS
    return eight & (zeros ^ (zeros - _ONE)), lowest_bit(zeros) >> 3


@compiled
def _break_at(data: np.ndarray, at: int) -> int:
    if data[at] != _NEWLINE:
        return TEXT
    at -= 1
    while at >= 0 and data[at] <= _SPACE and data[at] != _NEWLINE:
        at -= 1
    return PARAGRAPH if at >= 0 and data[at] == _NEWLINE else LINE


@compiled
def _number_chunks(
    data: np.ndarray, eights: np.ndarray, ids: np.ndarray, bits: int, spellings: np.ndarray
) -> int:
    """Replace each start in `ids` by a break or a chunk's number, and spell each new chunk.

    `eights[i]` is the eight folded bytes from i on. Returns the size of the spellings, or -1 if
    a hash table of 2**bits slots is too small.
    """
    keys, numbers = np.zeros(1 << bits, np.uint64), np.empty(1 << bits, np.int32)
    first_seen = np.empty(1 << bits, np.int32)
    distinct = spelled = 0
    for index, start in enumerate(ids):
        key, length = _before_zero(eights[np.uint64(start)])
        if length == 0:
            ids[index] = _break_at(data, start)
            continue
        # A short chunk is its own key. A long one is hashed, marked by a byte that UTF-8 lacks,
        # and compared in full.
        size = length
        while size == 8:
            more, size = _before_zero(eights[np.uint64(start + length)])
            key = (key * _SCRAMBLE ^ more) * _SCRAMBLE | np.uint64(0xFF)
            length += size
        slot = (key * _SCRAMBLE) >> np.uint64(64 - bits)
        while keys[slot] != 0:
            same = keys[slot] == key
            if same and length >= 8:
                other = first_seen[slot]
                for at in range(0, length + 1, 8):
                    if _before_zero(eights[start + at]) != _before_zero(eights[other + at]):
                        same = False
                        break
            if same:
                break
            slot = (slot + _ONE) & np.uint64(len(keys) - 1)
        if keys[slot] == 0:
            if 2 * distinct > len(keys):
                return -1
            keys[slot], numbers[slot], first_seen[slot] = key, distinct, start
            distinct += 1
            for at in range(length):
                spellings[spelled + at] = _FOLDED[data[start + at]]
            spellings[spelled + length] = _SPACE
            spelled += length + 1
        ids[index] = numbers[slot]
    return spelled


def _scan_block(block: bytearray, fewest_bits: int = 18) -> tuple[np.ndarray, bytes]:
    """Chunk numbers and breaks, and the distinct chunks, each followed by a space."""
    data = np.frombuffer(block, np.uint8)
    folded, spellings = np.zeros(len(data) + 8, np.uint8), np.empty(len(data) + 1, np.uint8)
    eights: np.ndarray = np.ndarray(len(data) + 1, "<u8", folded, strides=(1,))
    eights.flags.aligned = False
    ids = np.empty(len(data) + 1, np.int32)
    for bits in count(fewest_bits, 2):
        found = _find_starts(data, folded, ids)
        spelled = _number_chunks(data, eights, ids[:found], bits, spellings)
        if spelled >= 0:
            break
    return ids[:found].copy(), spellings[:spelled].tobytes()


@compiled
def _expand(
    ids: np.ndarray, starts: np.ndarray, stops: np.ndarray, tokens: np.ndarray, out: np.ndarray
) -> int:
    """Replace each chunk by its tokens, and return their number. An empty `out` only counts."""
    written = 0
    for chunk in ids:
        if chunk < 0:
            if len(out):
                out[written] = chunk
            written += 1
        else:
            if len(out):
                for at in range(starts[chunk], stops[chunk]):
                    out[written + at - starts[chunk]] = tokens[at]
            written += stops[chunk] - starts[chunk]
    return written


def _blocks(pieces: Iterable[str]) -> Iterator[bytearray]:
    """The text in blocks that end with a word, so that no cut falls within a word or a break."""
    pending = bytearray()
    for piece in pieces:
        pending += piece.encode(errors="replace")
        while word_end := _WORD_END.search(pending, BLOCK_SIZE):
            yield pending[: word_end.start() + 1]
            del pending[: word_end.start() + 1]
    yield pending


def scan(pieces: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """The ids of the tokens and breaks of some text, and the word for each id.

    In the pieces, END_OF_TEXT follows each text.
    """
    scanned, spellings, total = [], [], 0
    for ids, spelled in parallel.stream(_scan_block, _blocks(pieces)):
        scanned.append(ids)
        spellings.append(spelled)
        total += len(ids)
        limits.check(total, limits.CORPUS_TOKENS, "words in the corpus")

    # The same scan merges the blocks' chunks, and then the chunks' tokens.
    merged, chunks = _scan_block(bytearray().join(spellings), 20)
    chunks_of_block = np.split(merged, np.cumsum([spelled.count(b" ") for spelled in spellings]))
    tokenized = [
        chunk if chunk.isalpha() else " ".join(tokenize(chunk.decode())).encode()
        for chunk in chunks.split()
    ]
    tokens, words = _scan_block(bytearray(b"\0").join([b"", *tokenized, b""]), 20)
    bounds = np.flatnonzero(tokens == TEXT)

    def expand(block: int, out: np.ndarray) -> int:
        numbers = chunks_of_block[block]
        return _expand(scanned[block], bounds[numbers] + 1, bounds[numbers + 1], tokens, out)

    blocks = range(len(scanned))
    ends = parallel.offsets_of(parallel.each(lambda b: expand(b, np.empty(0, np.int32)), blocks))
    stream = np.empty(ends[-1], np.int32)
    parallel.each(lambda b: expand(b, stream[ends[b] : ends[b + 1]]), blocks)
    return stream, words.decode().split()
