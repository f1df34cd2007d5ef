"""Training several models at once, each saved as it finishes."""

from collections.abc import Mapping
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack
from pathlib import Path

from embedlab.core import store
from embedlab.core.progress import progress
from embedlab.learn.settings import Recipe
from embedlab.learn.train import fit
from embedlab.text.corpus import Corpus


def train_all(jobs: Mapping[Path, tuple[Corpus, Recipe]], executor: Executor | None = None) -> None:
    """Fill each folder that holds no model yet. By default every core works."""
    # loky, since the standard library's spawned workers cannot be started from a plain script.
    import loky

    waiting = [
        (folder, corpus.bare(), recipe)
        for folder, (corpus, recipe) in jobs.items()
        if not store.is_store(folder)
    ]
    workers = min(loky.cpu_count(), len(waiting))
    with progress("Training", "models", total=len(waiting)) as bar, ExitStack() as stack:
        if executor is None and workers <= 1:
            for job in waiting:
                _train_into(*job)
                bar.update()
            return
        if executor is None:
            executor = pool = loky.ProcessPoolExecutor(
                workers, timeout=10, env={"OPENBLAS_NUM_THREADS": "1"}
            )
            # After an error or an interrupt, nobody wants to wait for the running jobs.
            stack.push(lambda failure, *_: pool.shutdown(kill_workers=failure is not None))
        futures = [executor.submit(_train_into, *job) for job in waiting]
        for future in futures:
            stack.callback(future.cancel)
        for future in as_completed(futures):
            future.result()
            bar.update()


def _train_into(folder: Path, corpus: Corpus, recipe: Recipe) -> None:
    fit(corpus, recipe, quiet=True).save(folder)
