"""fastText's .bin. A word's vector is the mean of its own row and those of its character n-grams."""

import mmap
import struct
from collections.abc import Iterator

import numpy as np

from embedlab.core.linalg import blocks
from embedlab.data.source import Source
from embedlab.data.vectors.blocks import Block, decode_word, require

MAGIC = struct.pack("<i", 793712314)


def read_fasttext(source: Source) -> Iterator[Block]:
    # The map is closed first, since Windows cannot delete a mapped file.
    with (
        source.as_file() as path,
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        try:
            width, *_, shortest, longest = struct.unpack_from("<11i", data, 8)
            entries, size, _, _, pruned = struct.unpack_from("<3i2q", data, 64)
            require(source, size, width, entries * 10 + size * width * 4)
            words = []
            counts = []
            at = 92
            for _ in range(entries):
                if (end := data.find(b"\0", at)) < 0:
                    raise struct.error
                words.append(decode_word(data[at:end]))
                counts.append(struct.unpack_from("<q", data, end + 1)[0])
                at = end + 10
            quantised, height, _ = struct.unpack_from("<?2q", data, at + 8 * max(pruned, 0))
        except struct.error:
            raise source.error("The file is cut short, inside its word list.") from None
        if quantised or pruned >= 0:
            raise source.error("This is a quantised model (.ftz). Load its .vec or .bin file.")
        if not size <= height <= (len(data) - at - 17) // (4 * width):
            raise source.error("The file is cut short, inside its matrix.")
        matrix = np.ndarray((height, width), "<f4", data, at + 17)
        yield from with_ngrams(
            words[:size], counts, matrix[:size], matrix[size:], shortest, longest
        )


def with_ngrams(
    words: list[str],
    counts: list[int] | None,
    word_rows: np.ndarray,
    ngrams: np.ndarray,
    shortest: int,
    longest: int,
) -> Iterator[Block]:
    from gensim.models.fasttext import ft_ngram_hashes

    for block in blocks(len(words)):
        rows = np.array(word_rows[block])
        for row, word in zip(rows, words[block], strict=True):
            if len(ngrams):
                hashes = ft_ngram_hashes(word, shortest, longest, len(ngrams))
                row[:] = (row + ngrams[hashes].sum(axis=0)) / (len(hashes) + 1)
        yield Block(words[block], rows, counts and counts[block])
