import sys
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

import embedlab as el
from benchmarks.measure import apart, at_least, seconds


def ours():
    space = el.load("starter")
    return seconds(lambda: el.neighbourhood(space, "community").clusters(3), repeats=15)


def against_gensim():
    model = el.load("starter").to_gensim()

    def theirs():
        vectors = model[["community", *dict(model.most_similar("community", topn=999))]]
        PCA(6).fit_transform(vectors)
        KMeans(3, n_init=5, random_state=0).fit_predict(vectors)

    return seconds(theirs, repeats=15) / ours()


def against_whatlies():
    from whatlies.transformers import Pca

    space = el.load("starter")
    embeddings = space.to_whatlies(space.words)

    def theirs():
        near = embeddings.embset_similar("community", n=1000)
        near.transform(Pca(6))
        KMeans(3, n_init=5, random_state=0).fit_predict(near.to_X())

    return seconds(theirs, repeats=3) / ours()


def run():
    job = "1,000-word neighbourhood, PCA and k-means: speed against"
    yield at_least(f"{job} gensim and scikit-learn", against_gensim(), 1)
    older_numpy = str(Path(sys.prefix) / "older-numpy")
    yield at_least(f"{job} whatlies", apart(against_whatlies, PYTHONPATH=older_numpy), 10)
