"""Many small models in one compact file, as the shipped timeline is stored."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from embedlab.core.space import Space

FORMAT = 1
# Six bits, which compress well and keep each row's cosine with its original above 0.998.
LARGEST_CODE = 31


def pack(spaces: Mapping[str, Space], path: Path) -> None:
    words = sorted({word for space in spaces.values() for word in space})
    numbers = {word: number for number, word in enumerate(words)}
    arrays = {"format": FORMAT, "words": _as_bytes(words)}
    for name, space in spaces.items():
        scales = np.abs(space.vectors).max(axis=1) / LARGEST_CODE
        arrays |= {
            f"{name} codes": np.rint(space.vectors / scales[:, None]).astype(np.int8),
            f"{name} scales": scales.astype(np.float16),
            f"{name} words": np.array([numbers[word] for word in space], np.uint16),
            f"{name} counts": np.asarray(space.counts, np.uint32),
            f"{name} info": _as_bytes(space.info),
        }
    np.savez_compressed(path, **arrays)  # type: ignore[arg-type]


def _as_bytes(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack(path: Path) -> dict[str, Space]:
    with np.load(path) as stored:
        words = np.array(json.loads(stored["words"].tobytes()), dtype=object)
        names = [key.removesuffix(" info") for key in stored if key.endswith(" info")]
        return {
            name: Space._from_checked(
                words[stored[f"{name} words"]],
                stored[f"{name} codes"] * stored[f"{name} scales"].astype(np.float32)[:, None],
                info=json.loads(stored[f"{name} info"].tobytes()),
                counts=stored[f"{name} counts"].astype(int),
            )
            for name in names
        }
