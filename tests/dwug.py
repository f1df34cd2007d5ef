"""How far a reader agrees with the people who judged DWUG EN (Schlechtweg et al. 2021)."""

import csv
import tarfile

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import embedlab as el
from embedlab.core.linalg import unit
from embedlab.text.places import Places
from embedlab.text.tokens import token_spans


class Dwug:
    def __init__(self, path, words=None):
        with tarfile.open(path) as archive:
            tables = {
                member.name: pd.read_csv(
                    archive.extractfile(member), sep="\t", quoting=csv.QUOTE_NONE
                )
                for member in archive
                if member.name.endswith(("uses.csv", "judgments.csv", "groupings.csv"))
                or ("clusters/opt/" in member.name and member.isfile())
            }

        def gathered(part):
            return pd.concat(table for name, table in tables.items() if part in name)

        uses = gathered("uses.csv").sort_values("lemma", kind="stable")
        self.uses = uses[uses["lemma"].isin(words or uses["lemma"])].reset_index(drop=True)
        self.change = gathered("groupings.csv").set_index("lemma")["change_graded"]
        judged = gathered("judgments.csv").query("judgment > 0")
        self.pairs = judged.groupby(["lemma", "identifier1", "identifier2"])["judgment"].mean()
        self.senses = {
            name.split("/")[-1][:-4]: own.set_index("identifier")["cluster"]
            for name, own in tables.items()
            if "clusters/" in name
        }
        self.corpus = el.read_corpus(self.uses["context"].tolist())

    def places(self):
        """Each judged use, since a passage may hold its word several times."""
        starts = []
        for (_, use), tokens in zip(self.uses.iterrows(), self.corpus._unjoined(), strict=True):
            at = int(use["indexes_target_token"].split(":")[0])
            ends = [end for _, end in token_spans(use["context"], tokens)]
            starts.append(min(np.searchsorted(ends, at, side="right"), len(ends) - 1))
        return Places(np.arange(len(starts)), np.array(starts), np.array(starts) + 1)

    def agreement(self, vectors, words=None):
        """Spearman correlations for pairs of uses and for graded change, and the senses' ARI."""
        known, pairs, change, senses = vectors.any(axis=1), [], {}, []
        for word, own in self.uses[known].groupby("lemma"):
            if words is not None and word not in words:
                continue
            units = pd.DataFrame(unit(vectors[own.index]), own["identifier"])
            judged = self.pairs[word]
            a, b = (units.reindex(judged.index.get_level_values(n)).to_numpy() for n in (0, 1))
            pairs.append(pd.DataFrame({"cosine": (a * b).sum(axis=1), "people": judged.to_numpy()}))
            early, late = units.groupby(own["grouping"].to_numpy()).mean().to_numpy()
            periods = el.Uses(units, own).regress("C(grouping)")
            change[word] = 1 - early @ late, periods["estimate"].iloc[0]
            theirs = self.senses[word].reindex(units.index)
            large = theirs[theirs >= 0].value_counts()[lambda sizes: sizes >= 20].index
            if len(large) > 1:
                kept = theirs.isin(large).to_numpy()
                found = el.Uses(units[kept], own[kept]).senses(len(large))
                senses.append(adjusted_rand_score(theirs[kept], found.labels))
        graded = pd.DataFrame(change).T.corrwith(self.change, method="spearman")
        return {
            "pairs of uses": pd.concat(pairs).corr("spearman").iloc[0, 1],
            "graded change": graded[0],
            "graded change, by regress": graded[1],
            "senses": np.mean(senses),
        }
