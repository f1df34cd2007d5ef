"""A corpus's tokens and texts in temporary files, so that memory follows only its vocabulary."""

import hashlib
import json
import shutil
import weakref
from array import array
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.folders import new_scratch
from embedlab.core.guards import word_list
from embedlab.core.vocabulary import Vocabulary
from embedlab.text.tokens import phrase_parts, with_capitals

TOKEN_FILES = ("tokens", "words.json", "bounds.npy")


def _copy(source: Path, target: Path, names: Iterable[str]) -> None:
    for name in names:
        shutil.copyfile(source / name, target / name)


class Storage:
    """Documents by number: each one's text, and its tokens as positions in `words`.

    `labels` holds what `corpus.meta` calls each of them.
    """

    def __init__(self, documents: Iterable[tuple[str, Iterable[str]]]) -> None:
        self._make_folder()
        numbers: dict[str, int] = defaultdict(count().__next__)
        ends = array("q", [0, 0])
        digest = hashlib.sha256()
        with (
            (self.folder / "tokens").open("wb") as tokens,
            (self.folder / "texts").open("wb") as texts,
        ):
            for text, words in documents:
                tokens.write(np.fromiter(map(numbers.__getitem__, words), np.int32).data)
                encoded = text.encode(errors="replace")
                texts.write(encoded)
                digest.update(encoded + b"\0")
                ends.extend((tokens.tell() // 4, texts.tell()))
        listed = {
            "words": word_list(numbers, "A tokenizer's result"),
            "checksum": digest.hexdigest(),
        }
        (self.folder / "words.json").write_text(json.dumps(listed), encoding="utf-8")
        np.save(self.folder / "bounds.npy", np.array(ends).reshape(-1, 2))
        self._read_index()

    def _make_folder(self) -> None:
        """Make a temporary folder, which is removed with this storage."""
        self.folder = new_scratch()
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)

    def _read_index(self) -> None:
        listed = json.loads((self.folder / "words.json").read_bytes())
        bounds = np.load(self.folder / "bounds.npy")
        self.words: list[str] = listed["words"]
        self.starts = bounds[:-1]
        self.sizes = np.diff(bounds, axis=0)
        self.labels: pd.Index = pd.RangeIndex(len(self.sizes))
        self.checksum: str = listed["checksum"]
        # What has been worked out of each selection of the documents, since it takes two passes.
        self.identities: dict[bytes, Any] = {}

    @classmethod
    def at(cls, folder: Path, copy: bool = False) -> "Storage":
        """Open what `copy_to` wrote, where it lies or from a temporary `copy`."""
        storage = cls.__new__(cls)
        storage.folder = folder
        if copy:
            storage._make_folder()
            _copy(folder, storage.folder, (*TOKEN_FILES, "texts"))
        storage._read_index()
        return storage

    def copy_to(self, folder: Path, texts: bool) -> None:
        _copy(self.folder, folder, (*TOKEN_FILES, "texts") if texts else TOKEN_FILES)

    def __reduce__(self) -> Any:
        raise TypeError(
            "A corpus cannot be pickled, since its texts are in temporary files. Use "
            "corpus.save(folder), and el.read_corpus(folder)."
        )

    def __deepcopy__(self, _: Any) -> "Storage":
        return self

    def mapped(self) -> np.ndarray:
        """Map all the tokens into memory, end to end."""
        return np.asarray(np.memmap(self.folder / "tokens", np.int32, "r"))

    def ids(self, stretches: Iterable[tuple[int, int, int]]) -> Iterator[np.ndarray]:
        """Yield the tokens of each (document, start, stop), as positions in `words`."""
        with (self.folder / "tokens").open("rb") as file:
            for document, start, stop in stretches:
                file.seek(4 * (int(self.starts[document, 0]) + start))
                yield np.frombuffer(file.read(4 * (stop - start)), np.int32)

    def around(self, documents: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Give the tokens at a row of places in each document, with -1 beyond its ends."""
        inside = (places >= 0) & (places < self.sizes[documents, :1])
        offsets = np.where(inside, self.starts[documents, :1] + places, 0)
        return np.where(inside, self.mapped()[offsets], -1)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each word occurs in all the documents."""
        counts = np.zeros(len(self.words), dtype=np.int64)
        with (self.folder / "tokens").open("rb") as file:
            while block := file.read(1 << 22):
                np.add.at(counts, np.frombuffer(block, np.int32), 1)
        return counts

    def tokens(self, documents: Iterable[int]) -> Iterator[list[str]]:
        """Yield each of these documents as a list of words."""
        words = np.array(self.words, dtype=object)
        stretches = ((document, 0, self.sizes[document, 0]) for document in documents)
        return (words[ids].tolist() for ids in self.ids(stretches))

    @cached_property
    def as_written(self) -> "Storage":
        """The same tokens in the same places, with the capitals that the texts give them."""
        numbers = range(len(self.sizes))
        documents = zip(self.tokens(numbers), self.texts(numbers), strict=True)
        return Storage(("", with_capitals(tokens, text)) for tokens, text in documents)

    @property
    def unjoined(self) -> "Storage":
        """The tokens with phrases such as breast_cancer as words again. Uses are placed in these."""
        return self._unjoined or self

    @cached_property
    def _unjoined(self) -> "Storage | None":
        # To cache the storage itself would make a cycle, which would delay removing its folder.
        joined = any(len(phrase_parts(word)) > 1 for word in self.words)
        return self.unjoined_but(()) if joined else None

    def unjoined_but(self, kept: Container[str]) -> "Storage":
        """Split phrases as `unjoined` does, but let a `kept` phrase stand for each of its words."""
        parts = {
            word: [word] * len(phrase_parts(word)) if word in kept else phrase_parts(word)
            for word in self.words
        }
        documents = self.tokens(range(len(self.sizes)))
        return Storage(
            ("", [part for token in tokens for part in parts[token]]) for tokens in documents
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    def texts(self, documents: Iterable[int]) -> Iterator[str]:
        with (self.folder / "texts").open("rb") as file:
            for document in documents:
                file.seek(self.starts[document, 1])
                yield file.read(self.sizes[document, 1]).decode()
