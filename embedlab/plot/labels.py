"""Placing labels so that none overlaps, which Vega-Lite cannot do."""

import unicodedata

import numpy as np

FONT_SIZE = 11
_ANGLES = np.radians([0, 180, -90, 90, -40, 40, -140, 140])
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_GAPS = np.array([5, 14, 26, 40, 58])


def text_width(text: str) -> float:
    """Estimate a text's width in pixels, erring a little on the wide side."""
    return FONT_SIZE * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if letter in "mwMW…@%" or unicodedata.east_asian_width(letter) in "WF":
        return 0.9 if letter.isascii() else 1.0
    if letter in "ijltfr'-.,: ":
        return 0.33
    return 0.75 if letter.isupper() else 0.6


def place(texts: list[str], spots: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Give the offset in pixels from each spot to its label's centre, or NaN if there is no room.

    Earlier labels choose first. A label covers no other label and no labelled spot.
    """
    # The boxes that are taken, by their centres and half their sizes.
    centres = spots
    halves = np.full((len(spots), 2), 3.0)
    offsets = np.full((len(spots), 2), np.nan)
    for number, (text, spot) in enumerate(zip(texts, spots, strict=True)):
        half = np.array([text_width(text) / 2 + 1, FONT_SIZE / 2 + 1])
        reach = _GAPS[:, None, None] * _WAYS + np.sign(_WAYS.round(6)) * half
        tries = spot + reach.reshape(-1, 2)
        inside = ((tries >= half) & (tries <= np.array(size) - half)).all(axis=1)
        across, up = (
            np.abs(tries[:, n, None] - centres[:, n]) < half[n] + halves[:, n] for n in (0, 1)
        )
        hits = (across & up).any(axis=1)
        free = tries[inside & ~hits]
        if free.size:
            offsets[number] = free[0] - spot
            centres = np.vstack([centres, free[0]])
            halves = np.vstack([halves, half])
    return offsets
