"""Which documents are compared, and over what units."""

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import warn_dropped
from embedlab.core.record import checksum
from embedlab.text.corpus import Corpus


class Grouping:
    """`members` has each group's documents, as positions in `meta`. `units` has a code for each
    document, and `over` says what the units are. A unit may lie in several groups."""

    def __init__(self, corpus: Corpus, by: str | int, unit: str | None) -> None:
        labels = corpus.groups(by)
        self.name, self._by = str(labels.name or "group"), by
        self.codes, names = pd.factorize(labels, sort=True)
        if not len(names):
            raise ValueError(f"No document has a {self.name}, so there are no groups.")
        positions = pd.Series(self.codes).groupby(self.codes).indices
        self.members = {name: positions[code] for code, name in enumerate(names.tolist())}
        self.units, self.over = corpus.compared_over(unit, by)
        kind = "authors" if self.over == corpus.author else "units"
        self.described = self.over if self.over == "documents" else f"{kind} ({self.over})"

    def describe(self) -> dict[str, Any]:
        """For a methods record. Users fill columns themselves, so a name does not fix the groups."""
        return {
            "by": self._by if isinstance(self._by, str) else f"periods of {self._by} years",
            "groups": {str(name): f"{len(own):,} documents" for name, own in self.members.items()},
            "over": self.described,
            "checksum of the groups and units": checksum(np.concatenate([self.codes, self.units])),
        }

    def warn_of_few(self, units: pd.Series, fewest: int, outcome: str = "Left blank") -> None:
        if (few := units[units < fewest]).empty:
            return
        named = ", ".join(f"{name!r} has {n}" for name, n in few.head(30).to_dict().items())
        named += f", and {len(few) - 30:,} more have too few" if len(few) > 30 else ""
        advice = "Use wider groups"
        if self.over != "documents":
            advice += ", or unit='document' for a claim about these very authors alone"
        warn_dropped(f"{outcome}, as a group needs {fewest} {self.described}: {named}. {advice}.")
