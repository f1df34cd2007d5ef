"""Models that stay in their folders until they are needed, so that one is in memory at a time."""

from pathlib import Path
from typing import Any

from embedlab.core.space import Space, open_space
from embedlab.core.store import is_store, read_manifest
from embedlab.learn.train import trained_on


class Held:
    """A small model that stays in memory, in the place of a stored one."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.checksum = space.checksum

    def __call__(self) -> Space:
        return self._space


class Stored:
    """A saved model. A call opens the one that the folder held when this was made, and no other.

    Any corpus of the same tokens may have trained it, so `corpus` says which is now in hand.
    """

    def __init__(self, folder: Path, corpus: dict[str, Any] | None = None) -> None:
        self.folder = folder
        self.checksum = read_manifest(folder)["checksum"]
        self._corpus = corpus

    def __call__(self) -> Space:
        space = open_space(self.folder) if is_store(self.folder) else None
        if space is None or space.checksum != self.checksum:
            raise ValueError(
                f"The model in {self.folder} was removed or replaced after you opened it. Make the "
                "call that gave you these models again."
            )
        if self._corpus is None:
            return space
        sizes = {name: space.info["corpus"][name] for name in ("documents", "words", "checksum")}
        return space._with_info(**trained_on(self._corpus | sizes, space.info["recipe"]))
