"""The speed of an encoder, and how far each reader agrees with people. It needs the extra `contextual`."""

import embedlab as el
from benchmarks.measure import at_least, noted, real_data, seconds
from tests.dwug import Dwug

DISTILBERT = "distilbert/distilbert-base-uncased"
ENCODERS = ("sentence-transformers/all-MiniLM-L6-v2", DISTILBERT)


def speed():
    import torch
    from transformers import AutoModel, AutoTokenizer

    corpus = el.read_corpus("sotu")
    reader, lines = (
        el.contextual(DISTILBERT, corpus),
        corpus.contexts("community", n=10**6, window=14),
    )
    tokenizer, network = (
        AutoTokenizer.from_pretrained(DISTILBERT),
        AutoModel.from_pretrained(DISTILBERT),
    )

    @torch.inference_mode()
    def one_by_one():
        for text in lines["before"] + " " + lines["word"] + " " + lines["after"]:
            network(**tokenizer(text, return_tensors="pt", truncation=True, max_length=35))

    return seconds(one_by_one) / seconds(lambda: reader.uses("community"))


def run():
    yield at_least("`el.contextual`: speed against one forward pass for each use", speed(), 1.5)
    dwug = Dwug(real_data("usage/dwug_en.tar.gz"))
    starter = el.load("starter")
    readers = {
        "à la carte": el.alacarte(starter, dwug.corpus),
        # A plain copy has no matrix of its own.
        "à la carte, matrix from DWUG": el.alacarte(
            el.Space(starter.words, starter.vectors), dwug.corpus
        ),
    }
    for name, reader in (
        readers | {name: el.contextual(name, dwug.corpus) for name in ENCODERS}
    ).items():
        for measure, value in dwug.agreement(reader._embedded(dwug.places())).items():
            yield noted(f"DWUG, {name}: {measure}", value)
