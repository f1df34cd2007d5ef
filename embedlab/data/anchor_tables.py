"""Anchors from a table: two poles side by side, or a word and its pole in each row."""

from dataclasses import replace
from typing import Any

from embedlab.core.anchors import Anchors
from embedlab.core.guards import counted, quoted
from embedlab.data.columns import Choice, Columns, is_label, name_parts, open_list, settle_first_row
from embedlab.data.tables import WORD_NAMES, Header, any_of, plain_name

POLES = dict.fromkeys(("positive", "pos", "+", "1", "+1", "1.0"), 0)
POLES |= dict.fromkeys(("negative", "neg", "-", "−", "-1", "−1", "-1.0"), 1)
ORDINALS = {
    f"{stem}{mark}": n % 2
    for stem in ("word", "pole", "term", "anchor")
    for n, mark in enumerate("12ab")
}
HELD_OUT = ("test", "testing", "heldout")
ROLES = (*HELD_OUT, "train", "training", "all")

Labels = tuple[str, str] | None


def _side(name: str) -> int | None:
    """The pole that a column's name says it is: 0 for the positive, 1 for the negative."""
    sides = {POLES[part] for part in name_parts(name) if part.isalpha() and part in POLES}
    return sides.pop() if len(sides) == 1 else ORDINALS.get(plain_name(name))


def _is_header(cells: list[str]) -> bool:
    # "positive attitude" is an anchor, and "positive anchors" a heading.
    plain = [cell for cell in cells if is_label(cell) or plain_name(cell) in ORDINALS]
    long = any_of(WORD_NAMES)(cells) and any_of(["pole", "category", "side", "group", "label"])(
        cells
    )
    return long or {0, 1} <= set(map(_side, plain))


def read_anchors(
    source: Any, header: Header, dimension: Choice, labels: Labels, encoding: str | None
) -> Anchors:
    table = open_list(source, _is_header, header, encoding)
    if header is None:
        settle_first_row(table)
    columns = Columns(table)
    roles = [
        n
        for n in columns.worded
        if {plain_name(value) for value in columns.values(n)} <= set(ROLES)
    ][:1]
    free = [n for n in columns.worded if n not in roles]
    word, pole = _word_and_pole(columns, free, labels)
    used = [word, pole] if word is not None and pole is not None else _side_by_side(columns, free)
    columns.choose(
        (n for n in columns.filled if n not in used + roles and columns.is_grouping(n)),
        dimension,
        "dimension",
    )

    if word is not None and pole is not None:
        lines, labels = _by_pole(columns, word, pole, labels)
    else:
        lines, labels = _across(columns, used, labels)
    held = [any(plain_name(row.get(n)) in HELD_OUT for n in roles) for row in columns.rows]
    places = [
        row.get(n) for n in columns.named("position", "pair", "pair id")[:1] for row in columns.rows
    ]

    def part(test: bool) -> Anchors:
        own = [number for number in range(len(lines)) if held[number] == test]
        return _poles([lines[n] for n in own], [places[n] for n in own if places])

    found = replace(part(False), test=part(True) if any(held) else None, labels=labels or ("", ""))
    size = (
        counted(len(found.positive), "pair")
        if found.paired
        else f"{len(found.positive):,} and {len(found.negative):,} words"
    )
    size += f", and {sum(held):,} rows of test words," if any(held) else ""
    poles = "names the poles {} and {}".format(*found.labels)
    naming = labels and table.header and set(labels) <= set(table.header.cells)
    return replace(
        found, reading=columns.account(size, used + roles, poles if naming else "is the header")
    )


def _word_and_pole(
    columns: Columns, free: list[int], labels: Labels
) -> tuple[int | None, int | None]:
    """Those two columns, if each row is one word."""
    words = [n for n in columns.named(*WORD_NAMES) if n in free]
    if {0, 1} <= {_side(columns.names[n]) for n in free} and len(words) != 1:
        return None, None
    marked = [
        n
        for n in columns.filled
        if {value.lower() for value in columns.values(n)} <= set(POLES)
        and len(columns.values(n)) > 1
    ]
    named = [
        n
        for n in free
        if labels
        and {label.casefold() for label in labels} <= set(map(str.casefold, columns.values(n)))
    ]
    two = [
        n
        for n in free
        if n not in words
        and len(columns.values(n)) == 2
        and (words or (len(free) == 2 and columns.is_grouping(n)))
    ]
    pole = next(
        iter(
            columns.named("pole")
            + marked
            + [n for n in named if n in two or columns.is_grouping(n)]
            + two
        ),
        None,
    )
    words = words or [n for n in free if n != pole and not columns.is_grouping(n)]
    return (
        (words[0], pole)
        if pole is not None and len(words) == 1 and words[0] != pole
        else (None, None)
    )


def _by_pole(
    columns: Columns, word: int, pole: int, labels: Labels
) -> tuple[list[list[str]], Labels]:
    kinds = columns.values(pole)
    sides = POLES
    if labels and set(map(str.casefold, kinds)) == set(map(str.casefold, labels)):
        sides = {label.casefold(): side for side, label in enumerate(labels)}
    elif len(kinds) == 2 and not {kind.lower() for kind in kinds} <= set(POLES):
        raise columns.table.question(
            f"Column {columns.label(pole)} seems to give each word's pole, but not which pole is positive.",
            f"Pass labels=({quoted(kinds)}) or labels=({quoted(kinds[::-1])}), the positive first.",
            "If the rows are pairs, head the columns 'positive' and 'negative'.",
        )
    lines = []
    for row, own in zip(columns.rows, columns.words(word), strict=True):
        if (side := sides.get(row.get(pole).casefold())) is None or not own:
            raise columns.table.error(
                f"Expected a word and 'positive' or 'negative', not {row.cells}.", row
            )
        lines.append(["", own] if side else [own, ""])
    return lines, labels


def _side_by_side(columns: Columns, free: list[int]) -> list[int]:
    """The columns of the positive and the negative pole, or the one column of pairs."""
    sides = sorted((side, n) for n in free if (side := _side(columns.names[n])) is not None)
    if [side for side, _ in sides] == [0, 1]:
        return [n for _, n in sides]
    words = free if len(free) <= 2 else [n for n in free if not columns.is_grouping(n)]
    if slashed := [n for n in words if all(cell.count("/") == 1 for cell in columns.cells(n))]:
        words = slashed
    if len(words) != 2 - bool(slashed):
        raise columns.table.question(
            "Expected two columns of words, the positive pole first.",
            "Head the two columns 'positive' and 'negative', or 'word' and 'pole'.",
        )
    for n in words:
        if len(columns.values(n)) == 1 and len(list(filter(None, columns.cells(n)))) > 2:
            raise columns.table.question(
                f"Column {columns.label(n)} is one word repeated, which is no pole.",
                "If the rows are pairs all the same, head the columns 'positive' and 'negative'.",
                "If this is one list of words, read it with el.words.",
            )
    return words


def _across(columns: Columns, used: list[int], labels: Labels) -> tuple[list[list[str]], Labels]:
    if len(used) == 1:
        return [
            [part.strip() for part in cell.split("/")] for cell in columns.words(used[0])
        ], labels
    high, low = (columns.names[n] for n in used)
    if labels and [label.casefold() for label in labels] == [low.casefold(), high.casefold()]:
        used = used[::-1]
    elif not labels and high and low and _side(high) is None:
        labels = high, low
    return list(map(list, zip(*map(columns.words, used), strict=True))), labels


def _poles(lines: list[list[str]], places: list[str]) -> Anchors:
    """Lines of (positive, negative), either of which may be empty. `places` may pair them."""
    if places and not all(map(all, lines)):
        high, low = (
            [(place, line[n]) for place, line in zip(places, lines, strict=True) if line[n]]
            for n in (0, 1)
        )
        if len(high) == len(low) == len(dict(high)) and dict(high).keys() == dict(low).keys():
            partners = dict(low)
            return Anchors.from_pairs((word, partners[place]) for place, word in high)
    positive, negative = ([line[n] for line in lines if line[n]] for n in (0, 1))
    return Anchors(positive, negative, paired=all(map(all, lines)))
