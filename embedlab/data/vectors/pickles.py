"""gensim saves and HistWords, which are pickles. Nothing that a pickle names is imported or run."""

import pickle
import re
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np

from embedlab.data.source import Source
from embedlab.data.vectors.blocks import Block, decode_word, in_blocks, require
from embedlab.data.vectors.fasttext import with_ngrams
from embedlab.data.vectors.objects import real_counts, refuse_untrained

PICKLE_START = re.compile(rb"\x80[\x02-\x05]|c[\w.]+\n\w+\n|\(lp?\d*\n")


class Inert:
    """Stands for every class and function in a pickle. It only keeps what it is handed."""

    arguments: tuple = ()
    state: Any = None

    def __init__(self, *arguments: Any, **_: Any) -> None:
        self.arguments = arguments

    def __call__(self, *_: Any, **__: Any) -> "Inert":
        return Inert()

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, *_: Any) -> None:
        pass

    append = extend = add = __setitem__


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        # A class of its word_rows, so that a pickle which sets attributes on it changes nothing else.
        return type("Inert", (Inert,), {})


def unpickle(source: Source) -> Any:
    with source.open() as stream:
        try:
            return _Unpickler(stream, encoding="bytes").load()
        except (
            pickle.PickleError,
            EOFError,
            ValueError,
            TypeError,
            AttributeError,
            MemoryError,
        ) as error:
            raise source.error(f"This pickle is damaged or cut short ({error}).") from None


def _text(value: Any) -> Any:
    return decode_word(value) if isinstance(value, bytes) else value


def _attributes(value: Any) -> dict[str, Any]:
    state = value.state if isinstance(value, Inert) else value
    return {_text(key): item for key, item in state.items()} if isinstance(state, dict) else {}


def _array(value: Any) -> np.ndarray | None:
    """Build a pickled array of plain numbers from its bytes."""
    if not isinstance(value, Inert):
        return None
    if value.state:
        _, shape, dtype, fortran, data = value.state
    else:
        data, dtype, shape, order = value.arguments[:4]
        fortran = order == "F"
    return _numbers(data, dtype).reshape(shape, order="F" if fortran else "C")


def _bytes(data: Any) -> bytes:
    if isinstance(data, Inert):
        # Protocol 2 has no bytes, and writes them as Latin-1 text to encode.
        return data.arguments[0].encode("latin-1") if data.arguments else b""
    return data


def _numbers(data: Any, dtype: Inert) -> np.ndarray:
    code = _text(dtype.state[1]) + _text(dtype.arguments[0])
    if not re.fullmatch(r"[<>|=][fiu][1248]", code):
        raise TypeError(f"an array of {code}")
    return np.frombuffer(_bytes(data), code)


def _words(source: Source, listed: Any) -> list[str]:
    if not isinstance(listed, list) or not listed:
        raise source.error(
            "This pickle holds no list of words, so it is no model that embedlab reads."
        )
    # NumPy's strings are pickled as their type and their UTF-32 bytes.
    listed = [_numpy_text(word) if isinstance(word, Inert) else _text(word) for word in listed]
    if not all(isinstance(word, str | int) for word in listed):
        raise source.error("The keys of this model are not words.")
    return list(map(str, listed))


def _numpy_text(word: Inert) -> str:
    return _bytes(word.arguments[1]).decode("utf-32-le")


def _matrix(source: Source, file: Source, stack: ExitStack) -> np.ndarray:
    path = stack.enter_context(file.as_file())
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        if file.name.endswith(".npz"):
            return stack.enter_context(loaded)["val"]
        # Windows cannot delete a mapped file. Blocks are copies, so nothing reads it afterwards.
        stack.callback(loaded.base.close)
        return loaded
    except (ValueError, EOFError, KeyError) as error:
        raise source.error(f"The matrix {file.name} is damaged or cut short ({error}).") from None


def _checked(source: Source, words: list[str], matrix: np.ndarray | None) -> np.ndarray:
    if matrix is None or matrix.ndim != 2 or matrix.dtype.kind != "f" or len(matrix) != len(words):
        raise source.error(f"The model has {len(words):,} words but no matrix with a row for each.")
    require(source, len(matrix), matrix.shape[1], 0)
    return matrix


def read_gensim(source: Source) -> Iterator[Block]:
    model = _attributes(unpickle(source))
    refuse_untrained(model)
    prefix = source.name
    if "wv" in model:
        model = _attributes(model["wv"])
        prefix = f"{prefix}.wv"

    def matrix(*names: str) -> np.ndarray | None:
        for name in names:
            if name in map(_text, model.get("__numpys", [])):
                stem = f"{prefix}.{name}"
                file = source.beside(f"{stem}.npy") or source.beside(f"{stem}.npz")
                if file is None:
                    raise source.error(f"The vectors are in {stem}.npy. Put it beside this file.")
                return _matrix(source, file, stack)
            if (found := _array(model.get(name))) is not None:
                return found
        return None

    with ExitStack() as stack:
        try:
            keys = model.get("index_to_key") or model.get("index2word") or model.get("index2entity")
            words = _words(source, keys)
            counts = _counts(model, keys)
            whole = matrix("vectors", "syn0")
            word_rows = matrix("vectors_vocab") if whole is None else None
            ngrams = None if word_rows is None else matrix("vectors_ngrams")
        except (TypeError, AttributeError, IndexError, KeyError) as error:
            raise source.error(
                f"This pickle is not laid out as gensim saves are ({error})."
            ) from None
        if ngrams is None:
            yield from in_blocks(words, _checked(source, words, whole), counts)
        else:
            # gensim 4 saves a FastText model without its words' whole vectors.
            word_rows = _checked(source, words, word_rows)
            yield from with_ngrams(words, counts, word_rows, ngrams, model["min_n"], model["max_n"])


def _counts(model: dict[str, Any], keys: Any) -> list[int] | None:
    counts = _array(_attributes(model.get("expandos")).get("count"))
    if isinstance(vocab := model.get("vocab"), dict):
        found = [_attributes(vocab.get(key)).get("count") for key in keys]
        counts = np.array(found) if all(isinstance(count, int) for count in found) else None
    real = real_counts(counts, len(keys))
    return None if real is None else real.tolist()


def read_histwords(source: Source) -> Iterator[Block]:
    name = source.name.removesuffix("-w.npy") + "-vocab.pkl"
    if not source.name.endswith("-w.npy") or (vocabulary := source.beside(name)) is None:
        raise source.error(
            "This is a matrix without words. For a gensim save, load the file beside it; "
            "for HistWords, keep YEAR-vocab.pkl beside YEAR-w.npy."
        )
    words = _words(vocabulary, unpickle(vocabulary))
    with ExitStack() as stack:
        yield from in_blocks(words, _checked(source, words, _matrix(source, source, stack)))
