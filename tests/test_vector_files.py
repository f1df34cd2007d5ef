import bz2
import gzip
import json
import lzma
import pickle
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil
import pytest
from gensim import models
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model

import embedlab as el
from embedlab.core import store
from embedlab.data.vectors import convert
from tests import planted

WORDS = ["the", "null", "café", "\u00a0", "a\u0085b", "#", '"', "12"]
ROWS = np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32)
SENTENCES = [["the", "cat", "sat", "on", "the", "café", "cat", "the"]] * 20
pytestmark = pytest.mark.usefixtures("home")


def text(end="\n"):
    return "".join(
        f"{w} {' '.join(map(str, row))}{end}" for w, row in zip(WORDS, ROWS, strict=True)
    )


def binary(end):
    rows = (w.encode() + b" " + row.tobytes() + end for w, row in zip(WORDS, ROWS, strict=True))
    return b"8 5\n" + b"".join(rows)


def zipped(content):
    def pack(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("folder/model", content)
            archive.writestr("README.txt", "Hello")

    return pack


def load_bytes(tmp_path, content, name="model"):
    (tmp_path / name).write_bytes(content)
    return el.load(tmp_path / name)


@pytest.mark.parametrize("packing", [bytes, gzip.compress, bz2.compress, lzma.compress, None])
@pytest.mark.parametrize(
    "content",
    [
        text().encode(),
        ("8 5\n" + text(" \n")).encode(),
        ("8 5\r\n" + text("\r\n") + "\r\n").encode("utf-8-sig"),
        binary(b""),
        binary(b"\n"),
    ],
    ids=["glove", "vec", "windows", "binary", "binary with newlines"],
)
def test_every_format_in_every_packing(tmp_path, content, packing):
    if packing:
        (tmp_path / "model").write_bytes(packing(content))
    else:
        zipped(content)(tmp_path / "model")
    space = el.load(tmp_path / "model")
    assert space.words == WORDS and isinstance(space.vectors, np.memmap)
    np.testing.assert_array_equal(space.vectors, ROWS)


@pytest.mark.parametrize(
    "options", [{}, {"sep": ";", "decimal": ","}, {"header": False}, {"sep": "\t"}]
)
@pytest.mark.parametrize("name", ["model.csv", "model.csv.gz"])
def test_tables_of_vectors(tmp_path, options, name):
    words = ["null", "a,b", "café"]
    pd.DataFrame(ROWS[:3], words).to_csv(tmp_path / name, **options)
    space = el.load(tmp_path / name)
    assert space.words == words
    np.testing.assert_array_equal(space.vectors, ROWS[:3])


@pytest.mark.parametrize("labels", [range(5), [f"V{n}" for n in range(1, 6)]])
@pytest.mark.parametrize("place", [0, 5])
@pytest.mark.parametrize("row_numbers", [False, True])
def test_a_header_finds_the_words_among_row_numbers_and_counts(
    tmp_path, labels, place, row_numbers
):
    table, words = pd.DataFrame(ROWS[:3], columns=labels), ["word", "1990", "count"]
    table.insert(place, "Word", words)
    table.insert(1, "count", [90, 80, 70])
    table.to_csv(tmp_path / "model.csv", index=row_numbers)
    space = el.load(tmp_path / "model.csv")
    assert space.words == words
    np.testing.assert_array_equal(space.vectors, ROWS[:3])


@pytest.mark.parametrize("kind", [models.Word2Vec, models.FastText])
@pytest.mark.parametrize("name", ["model", "model.gz"])
@pytest.mark.parametrize(
    "options", [{}, {"sep_limit": 1}, {"pickle_protocol": 2}, {"pickle_protocol": 5}]
)
def test_gensim_saves(tmp_path, kind, name, options):
    model = kind(
        SENTENCES, vector_size=8, min_count=1, **({"bucket": 50} if kind is models.FastText else {})
    )
    for saved in (model, model.wv):
        saved.save(str(tmp_path / name), **options)
        for training_only in tmp_path.glob("*syn1neg*"):
            training_only.unlink()
        space = el.load(tmp_path / name)
        assert space.words == model.wv.index_to_key and space.counts["the"] == 60
        np.testing.assert_allclose(space.vectors, model.wv.vectors, atol=1e-7)


def test_a_gensim_save_in_a_zip_and_without_its_matrix(tmp_path):
    model = models.Word2Vec(SENTENCES, vector_size=8, min_count=1)
    model.save(str(tmp_path / "model"), sep_limit=1)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for file in tmp_path.glob("model*"):
            archive.write(file, file.name)
    np.testing.assert_array_equal(el.load(tmp_path / "all.zip").vectors, model.wv.vectors)
    (tmp_path / "model.wv.vectors.npy").unlink()
    with pytest.raises(ValueError, match=r"model\.wv\.vectors\.npy. Put it beside"):
        el.load(tmp_path / "model")


def test_fasttext_binaries_whole_and_cut(tmp_path):
    model = models.FastText(SENTENCES, vector_size=8, min_count=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "whole.bin"))
    np.testing.assert_allclose(el.load(tmp_path / "whole.bin").vectors, model.wv.vectors, atol=1e-7)
    for size in (50, 600):
        with pytest.raises(ValueError, match="cut"):
            load_bytes(tmp_path, (tmp_path / "whole.bin").read_bytes()[:size])


def test_the_real_files_equal_gensims_reading(real_data):
    readers = {
        "crime-and-punishment.bin": load_facebook_vectors,
        "euclidean_vectors.bin": lambda p: models.KeyedVectors.load_word2vec_format(p, binary=True),
        "google-news-weat-words.txt": models.KeyedVectors.load_word2vec_format,
        "lee_fasttext.vec": models.KeyedVectors.load_word2vec_format,
        "test_glove.txt": lambda p: models.KeyedVectors.load_word2vec_format(p, no_header=True),
        "model-from-gensim-3.8.0.w2v": lambda p: models.Word2Vec.load(p).wv,
        "word2vec_old_sep": lambda p: models.Word2Vec.load(p).wv,
    }
    for name, read in readers.items():
        ours, theirs = (
            el.load(real_data / "vectors" / name),
            read(str(real_data / "vectors" / name)),
        )
        assert ours.words == theirs.index_to_key, name
        np.testing.assert_allclose(ours.vectors, theirs.vectors, atol=1e-6, err_msg=name)
    assert el.load(real_data / "vectors/old_keyedvectors_320.dat").vectors.shape == (12, 100)


def test_a_pickle_runs_no_code(tmp_path):
    marker = tmp_path / "marker"

    class Touch:
        def __reduce__(self):
            return marker.touch, ()

    content = {"index_to_key": ["a", "b"], "vectors": ROWS[:2], "extra": Touch()}
    assert load_bytes(tmp_path, pickle.dumps(content)).words == ["a", "b"]
    with pytest.raises(ValueError, match="no list of words"):
        load_bytes(tmp_path, pickle.dumps(Touch()))
    assert not marker.exists()


def test_odd_tokens_duplicates_and_zero_rows_are_reported(tmp_path):
    content = b"a 1 2\n. . . 3 4\na 5 6\npad 0 0\nbad nan 1\ncaf\xc3 7 8\nb  1   3\n"
    with pytest.warns(el.DroppedWordsWarning, match="'pad', 'bad'.*first vector.*'a'.*UTF-8"):
        space = load_bytes(tmp_path, content)
    assert space.words == ["a", ". . .", "caf\ufffd", "b"]
    np.testing.assert_array_equal(space.vectors, [[1, 2], [3, 4], [7, 8], [1, 3]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a 1 2 3\nb 1 2\n", "line 2: Expected a word and 3 numbers"),
        (b"a 1 2\nb 1 2 3\n", "line 2: .*ragged"),
        (b"a 1 2\nb 1 x\n", "line 2: 'x' is not a number"),
        (b"3 2\na 1.0 2.0\nb 1.0 2.0\n", "promises 3 words, but there are 2"),
        (b"999999999999 300\na 1 2\n", "line 1: The header promises"),
        (gzip.compress(b"9 99999999999\na 1 2\n"), "50,000 dimensions"),
        (binary(b"")[:-3], "cut or damaged at word 8"),
        (gzip.compress(text().encode())[:-20], "damaged or cut"),
        (pickle.dumps({"index_to_key": ["a"], "vectors": ROWS})[:-30], "damaged or cut"),
        (b"", "empty"),
        (b"0.5\t1.5\t2.5\n-0.5\t1.0\t2.0\n", "no words"),
        (b"a 1 2\rb 3 4\r", "CR alone"),
        (b"<html>\nNot found\n", "HTML or XML"),
    ],
    ids=range(13),
)
def test_a_broken_file_names_the_cause_and_leaves_nothing(tmp_path, home, content, cause):
    with pytest.raises(ValueError, match=cause):
        load_bytes(tmp_path, content)
    assert not [path for path in home.rglob("*.*") if path.suffix != ".lock"]


def test_one_of_several_models_in_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("2d.txt", "a 1 2\n")
        archive.writestr("3d.txt", "a 1 2 3\n")
    with pytest.raises(ValueError, match="Name the one to load"):
        el.load(tmp_path / "glove.zip")
    assert el.load(str(tmp_path / "glove.zip/3d.txt")).vectors.shape == (1, 3)


def test_a_file_is_converted_once_and_again_when_it_changes(tmp_path, monkeypatch):
    calls, original = [], convert._convert
    monkeypatch.setattr(convert, "_convert", lambda *a: (calls.append(1), original(*a)))
    (tmp_path / "model").write_bytes(b"a 1 2\nb 3 4\n")
    with ThreadPoolExecutor(4) as pool:
        first, *_ = pool.map(el.load, [tmp_path / "model"] * 4)
    assert len(calls) == 1 and len(el.load(tmp_path / "model", limit=1)) == 1
    assert load_bytes(tmp_path, b"a 5 2\nb 3 4\n").vectors[0, 0] == 5
    assert first.vectors[0, 0] == 1


def test_a_saved_space_reopens_whole(tmp_path, awkward):
    awkward.save(tmp_path / "saved")
    opened = el.load(tmp_path / "saved")
    assert (opened.words, opened.checksum) == (awkward.words, awkward.checksum)
    np.testing.assert_array_equal(opened.vectors, awkward.vectors)
    opened.subset(["null", "nan"]).save(tmp_path / "saved")
    assert el.cosine(el.load(tmp_path / "saved")["nan"], opened["nan"]) == pytest.approx(1)
    assert len(list((tmp_path / "saved").glob("vectors-*"))) == 1


def test_a_store_of_format_1_opens(tmp_path):
    version = "0" * 16
    manifest = {"format": 1, "version": version, "shape": [1, 2], "dtype": "<f4", "checksum": "c"}
    manifest |= {"frame": "f", "cased": False, "info": {"name": "old"}}
    (tmp_path / "embedlab-space.json").write_text(json.dumps(manifest))
    (tmp_path / f"words-{version}.json").write_text('{"words": ["a"], "counts": [7]}')
    (tmp_path / f"vectors-{version}.bin").write_bytes(b"\0\0\x80?\0\0\0@")
    space = el.load(tmp_path)
    assert space.vectors.tolist() == [[1, 2]] and space.counts["a"] == 7
    (tmp_path / "embedlab-space.json").write_text('{"format": 2}')
    for use in (el.load, space.save):
        with pytest.raises(ValueError, match="upgrade"):
            use(tmp_path)


def test_saving_never_replaces_other_files(tmp_path, small):
    (tmp_path / "thesis.txt").write_text("Chapter 1")
    for target in (tmp_path, tmp_path / "thesis.txt"):
        with pytest.raises(FileExistsError):
            small.save(target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Chapter 1"]


def test_an_interrupted_save_keeps_the_old_space(tmp_path, small, awkward, monkeypatch):
    small.save(tmp_path / "saved")

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(store.Writer, "commit", interrupt)
    with pytest.raises(KeyboardInterrupt):
        awkward.save(tmp_path / "saved")
    assert el.load(tmp_path / "saved").words == small.words


def test_readers_see_one_whole_space_while_others_save(tmp_path, small, awkward):
    small.save(tmp_path / "saved")

    def save_and_read(space):
        space.save(tmp_path / "saved")
        opened = el.load(tmp_path / "saved")
        return el.Space(opened.words, opened.vectors).checksum

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save_and_read, [small, awkward] * 20)) <= {
            small.checksum,
            awkward.checksum,
        }


@pytest.mark.parametrize(
    "content",
    [
        b"word,n,V1,V2\nfig,900,1,0\nplum,40,0,1\n",
        b'"V1" "V2"\n"fig" 1 0\n"plum" 0 1\n',
        b'"fig" 1 0\n"plum" 0 1\n',
        b"V1 V2\nfig 1 0\nplum 0 1\n",
    ],
)
def test_only_the_dimensions_of_a_table_are_dimensions(tmp_path, content):
    space = load_bytes(tmp_path, content)
    assert (space.words, space.vectors.tolist()) == (["fig", "plum"], [[1, 0], [0, 1]])
    assert (b",n," in content) == ("columns not used: 'n'" in repr(space))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"fig,900,0.1,0.3\nplum,40,0.2,0.1\n", "Dimension 1 holds whole numbers"),
        (b"fig 900 0.1 0.3\nplum 40 0.2 0.1\n", "Dimension 1 holds whole numbers"),
        (b",a,b\n1,0.1,0.3\n2,0.2,0.1\n", "numbers but no words"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data file.*write.csv"),
        (np.array([100, 5, 5, 5, 5, 1, 2, 2], "<i4").tobytes(), "old binary format"),
    ],
    ids=range(5),
)
def test_what_is_no_model_is_named(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        load_bytes(tmp_path, content)


def test_words_in_another_form_or_encoding_are_found(tmp_path):
    assert "café" in load_bytes(tmp_path, "cafe\u0301 1 0\nfig 0 1\n".encode())
    (tmp_path / "old").write_bytes("café 1 0\nfig 0 1\n".encode("cp1252"))
    assert el.load(tmp_path / "old", encoding="cp1252").words == ["café", "fig"]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads this process's mapped files.")
def test_no_file_is_mapped_when_its_temporary_folder_is_deleted(tmp_path, home, monkeypatch):
    def delete(folder, **options):
        deleted.append(folder)
        still_mapped.extend(
            m.path for m in psutil.Process().memory_maps() if m.path.startswith(str(folder))
        )
        real(folder, **options)

    deleted, still_mapped, real = [], [], shutil.rmtree
    model = models.FastText([["one", "two", "three"]] * 9, vector_size=4, min_count=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    (tmp_path / "model.bin.gz").write_bytes(gzip.compress((tmp_path / "model.bin").read_bytes()))
    century = planted.write_century(tmp_path / "sgns.zip", 0, words=200)
    monkeypatch.setattr(shutil, "rmtree", delete)
    assert (
        "two" in el.load(tmp_path / "model.bin.gz") and "money" in el.load_timeline(century)[1900]
    )
    assert len(deleted) >= 2 and not still_mapped
