"""A corpus on disk: its tokens and texts as they are stored, and its tables as Parquet. No pickle."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.folders import parts_of, read_mark, remove_leftovers, replacing
from embedlab.text.storage import Storage

FORMAT = 1
MARK = "embedlab-corpus.json"


def save(
    folder: Path, storage: Storage, meta: pd.DataFrame, info: dict[str, Any], skipped: pd.DataFrame
) -> None:
    # Parquet keeps neither tuples nor categories that are not text, so those go in tables of their own.
    table = meta.reset_index(drop=True).rename(columns=str)
    categories = {}
    tables = {"labels": pd.DataFrame(meta.index.tolist()).rename(columns=str), "skipped": skipped}
    for number, name in enumerate(table.select_dtypes("category")):
        if pd.api.types.is_string_dtype(table[name].cat.categories):
            # The others may be the names of people whom a filter removed.
            table[name] = table[name].cat.remove_unused_categories()
        tables[f"categories-{number}"] = table[name].cat.categories.to_frame(
            index=False, name="category"
        )
        categories[name] = table[name].cat.ordered
        table[name] = table[name].cat.codes
    with replacing(
        folder / MARK, {"format": FORMAT, "info": info, "ordered": categories}, "a saved corpus"
    ) as parts:
        storage.copy_to(parts, texts=True)
        for name, own in (tables | {"meta": table}).items():
            # A column of mixed types, such as 3 and "three", is kept as text.
            mixed = [
                n for n in own if pd.api.types.infer_dtype(own[n]) in ("mixed", "mixed-integer")
            ]
            own.astype(dict.fromkeys(mixed, "string")).to_parquet(
                parts / f"{name}.parquet", index=False
            )


def read(folder: Path) -> tuple[Storage, pd.DataFrame, dict[str, Any], pd.DataFrame]:
    remove_leftovers(folder / MARK)
    if not (folder / MARK).exists():
        raise ValueError(f"Saving a corpus to {folder} did not finish. Save it again.")
    content = read_mark(folder / MARK, FORMAT)
    parts = parts_of(folder / MARK, content)
    try:
        storage = Storage.at(parts, copy=True)
        meta, labels, skipped = (
            pd.read_parquet(parts / f"{n}.parquet") for n in ("meta", "labels", "skipped")
        )
        for number, (name, ordered) in enumerate(content["ordered"].items()):
            categories = pd.read_parquet(parts / f"categories-{number}.parquet")["category"].array
            meta[name] = pd.Categorical.from_codes(meta[name], categories, ordered)
        sizes = [(storage.folder / name).stat().st_size for name in ("tokens", "texts")]
        if not np.array_equal(sizes, storage.sizes.sum(axis=0) * (4, 1)):
            raise ValueError("its texts or tokens are cut short")
    except (OSError, ValueError, KeyError) as error:
        raise ValueError(f"The saved corpus {folder} is damaged: {error}") from None
    storage.labels = labels.set_index(list(labels)).index.to_flat_index().rename("document")
    return (
        storage,
        meta.reindex(range(len(labels))).set_axis(storage.labels),
        content["info"],
        skipped,
    )
