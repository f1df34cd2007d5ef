"""What all readers of vector files share."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from embedlab.core.guards import quoted
from embedlab.core.linalg import blocks
from embedlab.data.source import Source, existing_file, is_archive, member_names

MOST_DIMENSIONS = 50_000
# How many numbers a reader holds at once.
BLOCK_NUMBERS = 1_000_000


class Block(NamedTuple):
    words: list[str]
    rows: np.ndarray
    counts: list[int] | None = None
    # For the account of the reading.
    notes: Sequence[str] = ()


def find_model(path: Path, encoding: str | None, sheet: str | None) -> Source:
    """A path may go on inside a zip: glove.6B.zip/glove.6B.50d.txt."""
    file = existing_file(next((p for p in (path, *path.parents) if p.is_file()), path))
    if file.is_dir():
        raise ValueError(f"{file} is a folder, but no saved space. Give the model's own file.")
    if not is_archive(file):
        return Source(existing_file(path), None, encoding, sheet)
    inner = None if file == path else path.relative_to(file).as_posix()
    names = member_names(file)
    models = [n for n in names if not _is_companion(n, names)]
    if inner in names or (inner is None and len(models) == 1):
        return Source(file, inner or models[0], encoding, sheet)
    raise ValueError(
        f"{file.name} holds {quoted(models) or 'no model'}. Name the one to load, as in "
        f"el.load({str(file / (models or ['FILE'])[0])!r})."
    )


def _is_companion(name: str, names: list[str]) -> bool:
    notes = Path(name).name.lower().startswith(("readme", "licen", "meta.json"))
    matrix = name.endswith((".npy", ".npz")) and any(name.startswith(f"{n}.") for n in names)
    return notes or matrix or name.endswith("-vocab.pkl")


def require(source: Source, words: int, dimensions: int, least_bytes: int) -> None:
    """Refuse a header that the file cannot live up to, before any room is made for it."""
    promise = f"The header promises {words:,} words of {dimensions:,} dimensions"
    if words < 1 or not 0 < dimensions <= MOST_DIMENSIONS:
        raise source.error(f"{promise}; embedlab reads 1 to {MOST_DIMENSIONS:,} dimensions.", 1)
    if source.size is not None and least_bytes > source.size:
        raise source.error(f"{promise}, but the file has only {source.size:,} bytes. Is it cut?", 1)


def refuse_senseless(name: str, words: list[str], rows: np.ndarray) -> None:
    """Refuse a model whose first rows have no words, or have a column of counts."""
    all_digits = len(words) > 1 and all(map(str.isdigit, words))
    numbering = all_digits and (np.diff(list(map(int, words))) == 1).all()
    decimals = [bool(re.fullmatch(r"(-?\d*[.,]\d+(e-?\d+)?)?", word)) for word in words[:20]]
    if numbering or 2 * sum(decimals) > len(decimals):
        raise ValueError(
            f"{name}: There are numbers but no words. Each row must start with its word."
        )
    whole = (rows == rows.round()).all(axis=0)
    sizes = np.abs(rows).max(axis=0, initial=0)
    typical = np.sort(sizes)[(len(sizes) - 1) // 2]
    large = whole & (sizes > 50 * max(typical, 1))
    if large.any():
        raise ValueError(
            f"{name}: Dimension {large.argmax() + 1} holds whole numbers far larger than the others', such as "
            f"{sizes[large.argmax()]:,.0f}. If it is a count, head it 'count' or remove it. If it is a "
            "dimension, use el.Space(words, vectors)."
        )


def in_blocks(
    words: list[str], matrix: np.ndarray, counts: list[int] | None = None
) -> Iterator[Block]:
    for block in blocks(len(words), max(1, BLOCK_NUMBERS // matrix.shape[1])):
        yield Block(words[block], np.array(matrix[block]), counts and counts[block])


def decode_word(word: bytes, encoding: str | None = None) -> str:
    # The word2vec tool cuts long words in the middle of a character.
    return word.decode(encoding or "utf-8", errors="replace")
