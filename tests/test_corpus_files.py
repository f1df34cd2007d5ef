"""Texts as people hold them: each is read right, or else the reader asks."""

import textwrap
import zipfile

import pandas as pd
import pyreadstat
import pytest
import vl_convert
from PIL import Image

import embedlab as el

SENTENCES = (
    "The town met in the hall, as it had for years, and talked of the bridge until dusk. " * 5
)


def texts(corpus):
    return [" ".join(tokens) for tokens in corpus]


def test_a_wrapped_book_is_read_by_paragraphs_without_its_licence(saved):
    body = "\n\n".join(textwrap.fill(f"Part {n}. {SENTENCES}") for n in range(3))
    marks = [f"*** {end} OF THE PROJECT GUTENBERG EBOOK A TOWN ***" for end in ("START", "END")]
    file = saved("\n\n".join(["Licence", marks[0], body, marks[1], "Licence"]), name="book.txt")
    corpus = el.read_corpus(file)
    assert [tokens[:2] for tokens in corpus] == [["part", "0"], ["part", "1"], ["part", "2"]]
    assert "licence" not in corpus.counts() and "each paragraph is a document" in repr(corpus)
    assert len(el.read_corpus(file, documents="lines")) == 21
    with pytest.raises(ValueError, match="documents='files'"):
        el.read_corpus(file := saved(textwrap.fill(SENTENCES), name="one.txt"))
    assert len(el.read_corpus(file, documents="files")) == 1


def test_clean_keeps_short_answers_and_says_what_went():
    corpus = el.read_corpus(["Home", "my family", "", "home!", "[removed]"])
    assert texts(cleaned := corpus.clean()) == ["home", "my family"]
    assert "left out 2 × empty; left out 1 × repeated" in repr(cleaned)
    assert corpus.audit().documents["short"] == 3 and len(corpus.clean(min_words=2)) == 1


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.csv",
            "Date,Body,Speech\n2020-01-05,Council,We ought to mend the bridge\n",
            ["we ought to mend the bridge"],
        ),
        (
            "a.csv",
            "text,full_text\nWe ought…,We ought to go\nShort,\n",
            ["we ought to go", "short"],
        ),
        ("a.csv", "Export\ntext\nWe went to the hall\n", ["we went to the hall"]),
        ("a.csv", "texts,Year\nOne,2001\n", ["one"]),
        (
            "a.jsonl",
            '{"text": "We…", "extended_tweet": {"full_text": "We went"}}\n{"text": "Hi"}',
            ["we went", "hi"],
        ),
        (
            "a.tsv",
            'id\ttext\n1\t"Go, he said\n2\tWe went\n3\tat last"\n',
            ["go he said", "we went", "at last"],
        ),
        ("a.tsv", 'id\ttext\n1\t"Two\nlines"\n', ["two lines"]),
        ("a.txt", "id\tdate\ttext\n1\t2020-01-05\tWe went\n", ["we went"]),
        ("a.txt", "Mind, body, spirit\nWe went\n", ["mind body spirit", "we went"]),
        (
            "a.txt",
            "Salt &amp; lime www.example.org/a?b=1<br />l’immigration o'clock",
            ["salt lime l immigration o'clock"],
        ),
        (
            "a",
            "From: a@example.org\nSubject: Re: tea\n\nb@example.org writes:\n> No.\nYes.\n",
            ["yes"],
        ),
    ],
)
def test_the_text_is_the_text(saved, name, content, expected):
    assert texts(el.read_corpus(saved(content, name=name))) == expected


@pytest.mark.parametrize(
    ("name", "content", "asked"),
    [
        (
            "a.csv",
            "Body,Remarks\nCouncil,We ought to mend the bridge\n",
            "text='Body' or text='Remarks'",
        ),
        (
            "a.csv",
            "body,message\nThe first of two,The second of two\n",
            "text='body' or text='message'",
        ),
        ("a.txt", "1\tWe went\n2\tWe came\n", "documents='lines'"),
        (
            "a.csv",
            "text,date\nHi,20400\n",
            "clock='excel' makes it 1955-11-07; clock='stata' makes it 2015-11-08",
        ),
        ("a.txt", "Document 1 de 2\n\nLe Port\n\nCopyright 2020 Le Port\n", "LexisNexis export"),
        (
            "a.txt",
            "Pier\n(c) 2020 Harbour Post\nDocument HBRPST0020200303eg3300001\n",
            "Factiva export",
        ),
    ],
)
def test_what_could_be_read_two_ways_is_asked(saved, name, content, asked):
    with pytest.raises(ValueError, match=asked):
        el.read_corpus(saved(content, name=name))


def test_only_using_an_unclear_date_asks(saved):
    file = saved("text,date\na,1997-01-20\nb,03/04/97\n")
    corpus = el.read_corpus(file)
    assert len(corpus.filter("year == 1997")) == 2
    for use in (lambda: corpus.filter("date > '1997-02'"), lambda: corpus.split("date")):
        with pytest.raises(ValueError, match=r"'03/04/97'.*dayfirst=True"):
            use()
    assert len(corpus.take([0]).filter("date < '1998'")) == 1
    assert el.read_corpus(file, dayfirst=True).meta["date"][1].month == 4
    assert el.read_corpus(saved("text,date\na,20400\n"), clock="stata").meta["year"][0] == 2015


def test_metadata_has_real_types(saved):
    corpus = el.read_corpus(
        saved("text;rt;n;share;code\na;True;10;0,5;007\nb;FALSE;n/a;1,25;012\nc;false;9;2;1\n")
    )
    assert texts(corpus.filter("rt != True")) == ["b", "c"] and texts(corpus.filter("n > 9")) == [
        "a"
    ]
    assert corpus.meta["share"].tolist() == [0.5, 1.25, 2] and corpus.meta["code"][0] == "007"
    lines = '{"text": "a", "to": null, "who": "\\ud83d"}\n{"text": "b", "to": 1400000000000000001}'
    lines += '\n{"text": "c"}'
    assert el.read_corpus(saved(lines, name="a.jsonl")).meta["to"][1] == 1400000000000000001


def test_a_qualtrics_export_has_a_document_for_each_answer(saved):
    file = saved(
        'ResponseId,Age,Q2\nResponse ID,Your age?,Why?\n"{""ImportId"":""a""}",x,y\nR_9,51,For peace\n'
    )
    for source in (file, pd.read_csv(file)):
        corpus = el.read_corpus(source, text="Q2")
        assert texts(corpus) == ["for peace"] and corpus.meta["Age"].tolist() == [51]
    assert corpus.meta.index.tolist() == [2]


@pytest.mark.parametrize("suffix", ["parquet", "dta", "sav", "xlsx"])
def test_the_files_of_statistics_programs(tmp_path, suffix):
    table = pd.DataFrame(
        {
            "text": ["We\r\nwent", "Café"],
            "date": pd.to_datetime(["1955-11-07", "2015-11-08"]),
            "age": [34, 51],
        }
    )
    path = tmp_path / f"a.{suffix}"
    {
        "parquet": table.to_parquet,
        "dta": lambda path: table.to_stata(path, version=118),
        "sav": lambda path: pyreadstat.write_sav(table, path),
        "xlsx": table.replace("\r", "_x000D_", regex=True).to_excel,
    }[suffix](path)
    corpus = el.read_corpus(path)
    assert texts(corpus) == ["we went", "café"] and texts(
        corpus.filter("year > 2000 and age > 50")
    ) == ["café"]


def test_a_pdf_is_read_and_a_scan_is_skipped_by_name(tmp_path):
    page = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50">'
        '<text y="20" font-family="Liberation Sans">We went home</text></svg>'
    )
    (tmp_path / "typed.pdf").write_bytes(vl_convert.svg_to_pdf(page))
    Image.new("RGB", (20, 20)).save(tmp_path / "scan.pdf")
    with pytest.warns(el.DroppedWordsWarning, match=r"scan\.pdf is a scan"):
        assert texts(el.read_corpus(tmp_path)) == ["we went home"]


def test_results_name_a_folders_files(tmp_path, starter):
    (tmp_path / "ann.txt").write_text("Her aunt\n\nHer niece")
    (tmp_path / "bo.txt").write_text("His uncle")
    corpus = el.read_corpus(tmp_path)
    assert el.score_documents(starter, corpus, "gender")["gender"].idxmin() == "bo.txt"
    assert list(el.read_corpus(tmp_path, documents="paragraphs").contexts("her").index) == [
        "ann.txt #1",
        "ann.txt #2",
    ]


@pytest.mark.parametrize("keys", [None, ["a", "b"]])
def test_scores_join_back_to_a_table_whose_index_repeats(starter, keys):
    parts = [
        pd.DataFrame({"text": words, "side": side})
        for words, side in [(["queen", "aunt"], "x"), (["king", "uncle"], "y")]
    ]
    table = pd.concat(parts, keys=keys)
    corpus = el.read_corpus(table)
    scores = el.score_documents(starter, corpus, "gender")
    table["x"] = scores["gender"]
    assert table["x"].gt(0).tolist() == [True, True, False, False]
    later = corpus.filter("side == 'y'")
    assert texts(later) == ["king", "uncle"]
    assert el.group_means(scores, later, "side")["estimate"].iloc[0] == pytest.approx(
        table["x"][2:].mean()
    )
    assert (
        len(
            el.resample(
                el.read_corpus(pd.concat([table.assign(text="a b c a b")] * 5)),
                el.Word2Vec(epochs=1),
                n=2,
            )
        )
        == 2
    )


def test_a_second_pass_finds_longer_phrases():
    corpus = el.read_corpus([f"w{n} body mass index v{n}" for n in range(50)])
    assert "body_mass_index" in corpus.with_phrases(threshold=1).with_phrases(threshold=1).counts()


def test_an_encoding_is_shown_and_can_be_overruled(saved):
    file = saved("Včeraj smo šli čez tržnico", "iso8859-2", "a.txt")
    corpus = el.read_corpus(file, encoding="iso8859-2")
    assert texts(corpus) == ["včeraj smo šli čez tržnico"] and "decoded as iso8859-2" in repr(
        corpus
    )
    with pytest.raises(ValueError, match="not text in the encoding utf-8"):
        el.read_corpus(file, encoding="utf-8")


def test_a_mailing_lists_archive_honours_each_charset(saved):
    post = "From ann at example.org  Mon Jan  6 10:00:00 2020\nFrom: ann at example.org (Ann)\n"
    post += "Content-Type: text/plain; charset=iso-8859-5\n\n> No.\nДа\n\n"
    corpus = el.read_corpus(saved(post * 2, "iso8859-5", "2020-January.txt"))
    assert texts(corpus) == ["да", "да"] and set(corpus.meta["author"]) == {"ann@example.org"}


def test_a_name_that_is_yours_and_the_catalogs_is_asked(tmp_path, monkeypatch, small):
    monkeypatch.chdir(tmp_path)
    for name in ("sotu", "health"):
        (tmp_path / name).mkdir()
    (tmp_path / "sotu/a.txt").write_text("Mine")
    small.save("starter")
    for read, name in [(el.read_corpus, "sotu"), (el.load, "starter")]:
        with pytest.raises(ValueError, match=f"'./{name}'.*'catalog:{name}'"):
            read(name)
    assert texts(el.read_corpus("./sotu")) == ["mine"] and len(el.load("catalog:starter")) == 70_000
    assert el.anchors("health").credit


def word_file(path, *paragraphs):
    body = "".join(f"<w:p>{p if '<' in p else f'<w:t>{p}</w:t>'}</w:p>" for p in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}">{body}</w:document>'
        )
    return path


def test_moved_text_counts_once(tmp_path):
    moved = [f"<w:move{end}><w:t>Then rain.</w:t></w:move{end}>" for end in ("From", "To")]
    assert texts(
        el.read_corpus(word_file(tmp_path / "a.docx", moved[0], "First sun.", moved[1]))
    ) == ["first sun then rain"]


LEXISNEXIS = (
    "1 of 1 DOCUMENTS|Copyright 2021 Valley Star|Valley Star|May 2, 2021 Sunday|LENGTH: 7 words|"
)
LEXISNEXIS += "HEADLINE: Mill shuts|BODY:|The mill shut.|UPDATE: it was old.|"
LEXISNEXIS += "SUBJECT: MILLS (90%)|PUB-SUBJECT: Local|LOAD-DATE: May 3, 2021"
PROQUEST = f"{'_' * 60}|Mill shuts|Publication date: May 2, 2021|Full text: The mill shut.|"
PROQUEST += "Update: it was old.\nCREDIT: A writer|"
PROQUEST += f"Publication title: Valley Star|ProQuest document ID: 7|{'_' * 60}|Contact ProQuest"
NEXIS_UNI = "Mill shuts|Correction Appended|Valley Star|May 2, 2021 Sunday|Copyright 2021|Body|"
NEXIS_UNI += "The mill shut.|Update: it was old.|Correction|It was new.|Load-Date: May 3, 2021|End of Document"


@pytest.mark.parametrize(
    "layout", [LEXISNEXIS, PROQUEST, NEXIS_UNI], ids=["LexisNexis", "ProQuest", "Nexis Uni"]
)
def test_a_news_export_gives_bodies_with_title_source_and_date(tmp_path, saved, layout):
    parts = layout.split("|") * 2
    file = (
        word_file(tmp_path / "a.docx", *parts)
        if layout is NEXIS_UNI
        else saved("\n\n".join(parts), name="a.txt")
    )
    corpus = el.read_corpus(file)
    assert texts(corpus) == ["the mill shut update it was old"] * 2
    assert (
        corpus.meta[["title", "source", "date"]].to_numpy().tolist()
        == [["Mill shuts", "Valley Star", pd.Timestamp("2021-05-02")]] * 2
    )


def test_an_export_without_bodies_is_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match="Nexis Uni export"):
        el.read_corpus(
            word_file(tmp_path / "a.docx", *NEXIS_UNI.replace("Body", "Text").split("|"))
        )


def test_a_real_book_and_a_real_pdf(real_data):
    book = el.read_corpus(real_data / "exports/gutenberg_veblen.txt").clean()
    assert 400 < len(book) < 600 and "gutenberg" not in book.counts()
    pdf = el.read_corpus(real_data / "exports/udhr.pdf")
    assert len(pdf.contexts("all human beings are born free")) == len(pdf) == 1
