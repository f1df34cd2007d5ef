"""A list is read as its file proves, or else the reader asks."""

import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from openpyxl import Workbook
from openpyxl.styles import Font

import embedlab as el

BODY = "harbour,meadow\ntram,barn\n"
PAIRS = [("harbour", "meadow"), ("tram", "barn")]


def test_a_header_in_capitals_names_the_poles(saved):
    found = el.anchors(saved("Town,Country\n" + BODY, name="places.csv"))
    assert (found.pairs, found.labels) == (PAIRS, ("Town", "Country"))
    assert "2 pairs from places.csv; row 1 names the poles Town and Country" in repr(found)
    assert el.anchors(saved("Town,Country\n" + BODY), labels=("country", "town")).positive == [
        "meadow",
        "barn",
    ]
    assert len(el.anchors(saved("Town,Country\n" + BODY), header=False).pairs) == 3


def test_poles_of_unequal_length_are_two_lists(saved):
    found = el.anchors(saved("aunt,uncle\nshe,he\nher,\nniece,\n"))
    assert (len(found.positive), found.negative) == (4, ["uncle", "he"])


def test_a_bold_first_row_is_a_header(tmp_path):
    book = Workbook()
    for row in [("town", "country"), *PAIRS]:
        book.active.append(row)
    book.save(tmp_path / "plain.xlsx")
    for cell in book.active[1]:
        cell.font = Font(bold=True)
    book.save(tmp_path / "bold.xlsx")
    assert len(el.anchors(tmp_path / "plain.xlsx").pairs) == 3
    assert el.anchors(tmp_path / "bold.xlsx").pairs == PAIRS


@pytest.mark.parametrize(
    "header",
    [
        "Negative anchors,Positive anchors",
        "neg_words,pos_words",
        "Country (negative),Town (positive)",
    ],
)
def test_a_header_says_which_pole_is_positive(saved, header):
    assert el.anchors(saved(f"{header}\nmeadow,harbour\nbarn,tram\n")).pairs == PAIRS


@pytest.mark.parametrize(
    ("read", "text", "asked", "answer", "expected"),
    [
        (el.anchors, "top,bottom\n" + BODY, "header=True", {"header": True}, PAIRS),
        (
            el.anchors,
            "Town,Country\nHarbour,Meadow\n",
            "header=True",
            {"header": True},
            [("Harbour", "Meadow")],
        ),
        (el.anchors, "up,down\n\npositive,negative\n" + BODY, "header=3", {"header": 3}, PAIRS),
        (
            el.anchors,
            "set,positive,negative\nx,harbour,meadow\ny,up,down\nx,tram,barn\n",
            "dimension='x'",
            {"dimension": "X"},
            PAIRS,
        ),
        (
            el.anchors,
            "x,harbour,meadow\ny,up,down\nx,tram,barn\ny,on,off\n",
            "dimension='x'",
            {"dimension": "x"},
            PAIRS,
        ),
        (
            el.words,
            "Occupation\nBaker\nSmith\n",
            "header=True",
            {"header": True},
            ["Baker", "Smith"],
        ),
        (
            el.words,
            "job_title\nbaker\nsmith\n",
            "header=True",
            {"header": True},
            ["baker", "smith"],
        ),
        (el.words, "Paris\nbaker\n", "header=False", {"header": False}, ["Paris", "baker"]),
        (
            el.words,
            "word,category\nbaker,trade\ngolf,sport\n",
            "category='trade'",
            {"category": "trade"},
            ["baker"],
        ),
        (
            el.words,
            "word,antonym\nup,down\non,off\n",
            "column=",
            {"column": "antonym"},
            ["down", "off"],
        ),
        (
            el.ratings,
            "word,quality,mean\nyacht,class,9\nyacht,gender,3\n",
            "dimension='class'",
            {"dimension": "class"},
            {"yacht": 9},
        ),
        (
            el.ratings,
            "word,dimension,mean\nyacht,class,9\ndoll,gender,3\n",
            "dimension=",
            {"dimension": "gender"},
            {"doll": 3},
        ),
    ],
)
def test_a_question_shows_the_rows_and_its_answer_settles_it(
    saved, read, text, asked, answer, expected
):
    with pytest.raises(ValueError, match=asked) as error:
        read(saved(text))
    assert f"row 1: {text.splitlines()[0].replace(',', ' | ')}" in str(error.value)
    found = read(saved(text), **answer)
    assert (
        found.pairs if read is el.anchors else found.to_dict() if read is el.ratings else found
    ) == expected


@pytest.mark.parametrize("header", ["Word,Kind\n", ""])
def test_a_column_of_two_kinds_is_the_pole(saved, header):
    file = saved(header + "harbour,town\ntram,town\nmeadow,country\nbarn,country\n")
    with pytest.raises(ValueError, match=r"labels=\('town', 'country'\)"):
        el.anchors(file)
    found = el.anchors(file, labels=("country", "town"))
    assert (found.positive, found.negative) == (["meadow", "barn"], ["harbour", "tram"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "civil rights\nfree speech\nterm\nvote\n",
            ["civil rights", "free speech", "term", "vote"],
        ),
        (";;;;\n; Some fine words\n\nbrave\njust\n", ["brave", "just"]),
        ("Virtues\n\nbrave\njust\n", ["brave", "just"]),
        ("1. brave\n2. just\n", ["brave", "just"]),
        (",brave\n,just\n", ["brave", "just"]),
        ("land of milk and honey\neden\nzion\n", ["land of milk and honey", "eden", "zion"]),
        ("Emily\nGreg\n", ["Emily", "Greg"]),
        ("word\tdefinition\tn\nbrave\tfacing up to fear\t3\n", ["brave"]),
    ],
)
def test_a_plain_list_is_read_without_a_question(saved, text, expected):
    assert el.words(saved(text, name="list.txt")) == expected


@pytest.mark.parametrize(
    "text",
    [
        '["brave",\n"just",\n"wise"]',
        "<li>brave</li>\n<li>just</li>\n",
        "{\\rtf1 brave}",
        "1\n2\n3\n",
    ],
)
def test_markup_and_row_numbers_are_no_words(saved, text):
    with pytest.raises(ValueError, match=r"markup|RTF|no column of words"):
        el.words(saved(text, name="list.txt"))


def test_ratings_are_of_the_words_and_not_of_their_numbers(saved):
    found = el.ratings(
        saved("item,stimulus,rater,rating\n1,fig,A,5\n1,fig,B,4\n2,plum,A,3\n"), "rating"
    )
    assert found.to_dict() == {"fig": 4.5, "plum": 3}
    assert "columns not used: 'item', 'rater'; the mean of 3 ratings" in repr(found)
    with pytest.raises(ValueError, match="scores of pairs of words"):
        el.ratings(saved("word1,word2,likeness\nfig,plum,5\n"))


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_category_of_a_liwc_dictionary(saved, gap):
    lines = ["%", "01|work (Work)", "02|play", "%", "toil*|01", "day off|01|02", "game|2"]
    file = saved("\n".join(lines).replace("|", gap), name="own.dic")
    assert el.words(file, category="Work") == ["toil*", "day off"]
    assert el.words(file, category="play") == ["day off", "game"]
    with pytest.raises(ValueError, match=r"'work', 'play'(?s:.*)category='work'"):
        el.words(file)


def test_every_reader_takes_a_dataframe_and_the_files_that_pandas_reads(tmp_path):
    frame = pd.DataFrame({"word": ["fig", "null"], "sweet": [5.5, 1.0]})
    frame.to_stata(tmp_path / "a.dta", write_index=False)
    for source in (frame, frame.set_index("word"), tmp_path / "a.dta"):
        assert el.words(source) == ["fig", "null"]
        assert el.ratings(source).to_dict() == {"fig": 5.5, "null": 1}
    assert el.anchors(pd.DataFrame(PAIRS)).pairs == PAIRS
    assert el.anchors(pd.DataFrame(PAIRS, columns=["town", "country"])).labels == (
        "town",
        "country",
    )
    vectors = pd.DataFrame({"word": ["fig", "plum"], "n": [900, 40], "V1": [1, 0], "V2": [0, 1]})
    for source in (vectors, vectors.set_index("word")):
        assert el.load(source).vectors.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "source",
    [
        "harbour/meadow tram/barn",
        "harbour / meadow, tram/barn,",
        ["harbour/meadow", ("tram", "barn")],
        "file",
    ],
)
def test_pairs_written_with_a_slash(saved, source):
    source = saved("harbour/meadow\ntram/barn\n") if source == "file" else source
    found = el.anchors(source, name="place", labels=("town", "country"))
    assert (found.pairs, found.name, found.labels) == (PAIRS, "place", ("town", "country"))


def test_a_slip_is_not_taken_for_pairs():
    for source, cause in [
        ("rich/poor, wealth", "'wealth' is no pair"),
        ("kozlowski/afluence", "Try"),
        ("lists/a.csv", "no file"),
    ]:
        with pytest.raises((ValueError, FileNotFoundError), match=cause):
            el.anchors(source)


def test_the_account_is_printed_in_a_notebook_alone(saved, capsys):
    file = saved("brave\nsoufflé\n", "utf-16")
    el.words(file)
    assert not capsys.readouterr().out
    InteractiveShell.instance()
    try:
        el.words(file)
    finally:
        InteractiveShell.clear_instance()
    assert capsys.readouterr().out == "2 words from list.csv; decoded as utf-16, giving 'soufflé'\n"


def test_the_authors_tables(real_data):
    for name in ("class_pairs_transcribed", "obesity_anchor_words"):
        with pytest.raises(ValueError, match="dimension="):
            el.anchors(real_data / f"studies/{name}.csv")
    assert (
        len(el.anchors(real_data / "studies/class_pairs_transcribed.csv", dimension="status").pairs)
        == 15
    )
    gender, purity = (
        el.anchors(real_data / "studies/obesity_anchor_words.csv", dimension=n)
        for n in ("gender", "purity")
    )
    assert (len(gender.pairs), len(gender.test.positive), len(gender.test.negative)) == (59, 32, 28)
    assert ("she", "he") in gender.pairs and (len(purity.positive), len(purity.negative)) == (
        42,
        61,
    )
    for name, first in [("affluence", "rich"), ("gender", "man"), ("race", "black")]:
        assert el.anchors(real_data / f"studies/{name}_pairs.csv").positive[0] == first
    assert "civil rights" in el.words(real_data / "studies/mfd2.0.dic", category="fairness.virtue")


def test_anchors_that_are_already_read_can_be_named():
    named = el.anchors(el.Anchors(["rich", "wealth"], ["poor"]), name="money")
    assert (named.name, named.positive, named.paired) == ("money", ["rich", "wealth"], False)
