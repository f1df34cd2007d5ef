"""A Hugging Face encoder: stretches of text in, a vector for each out."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from embedlab.core.linalg import blocks, fingerprint
from embedlab.core.progress import progress
from embedlab.data.catalog import DataUnavailableError, offline

BATCH_PIECES = 2048
# A whole text is read in stretches of this many pieces.
STRETCH = 126


class Stretch(NamedTuple):
    """Word pieces, of which those from `start` to `stop` are wanted."""

    pieces: list[int]
    start: int
    stop: int


class Encoder:
    def __init__(self, model: str | PathLike) -> None:
        try:
            import torch
            import transformers
        except ModuleNotFoundError:
            raise ModuleNotFoundError(
                "el.contextual needs PyTorch and transformers. Install them, and restart the kernel:\n"
                '    %pip install torch transformers\nFrom a clone, pip install ".[contextual]" does the same.'
            ) from None

        folder = Path(model).expanduser()
        own = folder.is_dir()
        self.name, source = (folder.name, str(folder)) if own else (os.fspath(model),) * 2
        if offline() and not own:
            # By its folder: given a name, the hub's client goes online even for a cached model.
            if not (cached := _cached(source)):
                raise DataUnavailableError(
                    f"{source!r} is no folder and is not in the cache, and EMBEDLAB_OFFLINE forbids downloads."
                )
            source = str(cached)
        options = {"trust_remote_code": False}
        chatter = transformers.logging.get_verbosity()
        # It would list the heads of a language model, which are not needed, as unexpected.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            network: Any = transformers.AutoModel.from_pretrained(
                source, dtype=torch.float32, **options
            )
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source, **options)
        except OSError as error:
            raise DataUnavailableError(
                f"Cannot open the encoder {self.name!r}.\nThe cause: {error}"
            ) from None
        except ValueError as error:
            if "trust_remote_code" not in str(error):
                raise
            raise ValueError(
                f"{source!r} needs code of its own, which embedlab never runs. Choose another encoder."
            ) from None
        finally:
            transformers.logging.set_verbosity(chatter)
            transformers.logging.enable_progress_bar()

        self.revision = None if own or not (cached := _cached(self.name)) else cached.name
        samples = (
            fingerprint(np.atleast_2d(part.detach().numpy())) for part in network.parameters()
        )
        self.checksum = hashlib.sha256("".join(samples).encode()).hexdigest()
        self.width = network.config.hidden_size
        network = network.get_encoder() if network.config.is_encoder_decoder else network
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self._network = network.to(self._device).eval()
        # The marks that this model expects around a text, such as [CLS] and [SEP].
        marked = self._tokenizer("a")["input_ids"]
        bare = self._pieces(["a"])["input_ids"][0]
        start = marked.index(bare[0])
        self._opening = marked[:start]
        self._closing = marked[start + len(bare) :]

    def _describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "revision": self.revision,
            "dimensions": self.width,
            "checksum": self.checksum,
        }

    def _pieces(self, texts: list[str]) -> Any:
        return self._tokenizer(
            texts,
            add_special_tokens=False,
            return_offsets_mapping=True,
            truncation=False,
            verbose=False,
        )

    def around(self, lines: Sequence[tuple[str, str, str]], reach: int) -> list[Stretch]:
        """Each (before, word, after), with `reach` pieces to each side of the word."""
        found = self._pieces(["".join(line) for line in lines])
        stretches = []
        for (before, word, _), pieces, offsets in zip(
            lines, found["input_ids"], found["offset_mapping"], strict=True
        ):
            own = [
                n
                for n, (a, b) in enumerate(offsets)
                if b > len(before) and a < len(before) + len(word)
            ] or [0, -1]
            first = max(0, own[0] - reach)
            last = min(own[-1] + 1, own[0] + reach)
            stretches.append(Stretch(pieces[first : last + reach], own[0] - first, last - first))
        return stretches

    def through(self, text: str) -> Iterator[Stretch]:
        pieces = self._pieces([text])["input_ids"][0]
        return (
            Stretch(pieces[block], 0, block.stop - block.start)
            for block in blocks(len(pieces), STRETCH)
        )

    def vectors(self, stretches: Sequence[Stretch]) -> np.ndarray:
        """The mean of each stretch's wanted pieces, in the last layer."""
        import torch

        vectors = np.zeros((len(stretches), self.width), np.float32)
        shift = len(self._opening)
        # Longest first, so that a batch needs little padding.
        waiting = sorted(
            (n for n, own in enumerate(stretches) if own.stop > own.start),
            key=lambda n: len(stretches[n].pieces),
        )
        with progress("Encoding", "passages", total=len(waiting)) as bar, torch.inference_mode():
            while waiting:
                length = len(stretches[waiting[-1]].pieces) + shift + len(self._closing)
                batch = [
                    waiting.pop() for _ in range(min(len(waiting), max(1, BATCH_PIECES // length)))
                ]
                ids = np.full((len(batch), length), self._tokenizer.pad_token_id or 0)
                seen = np.zeros((len(batch), length), int)
                for row, number in enumerate(batch):
                    pieces = [*self._opening, *stretches[number].pieces, *self._closing]
                    ids[row, : len(pieces)] = pieces
                    seen[row, : len(pieces)] = 1
                inputs = {"input_ids": ids, "attention_mask": seen}
                output = self._network(
                    **{name: torch.from_numpy(own).to(self._device) for name, own in inputs.items()}
                )
                for states, number in zip(
                    output.last_hidden_state.cpu().numpy(), batch, strict=True
                ):
                    vectors[number] = states[
                        shift + stretches[number].start : shift + stretches[number].stop
                    ].mean(axis=0)
                bar.update(len(batch))
        return vectors


def _cached(name: str) -> Path | None:
    """The folder in the hub's cache, which is named after the model's revision."""
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(name, "config.json")
    return Path(path).parent if isinstance(path, str) else None
