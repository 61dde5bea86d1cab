"""Finding the table: separators, headers, titles, footers, totals and uneven rows."""

import pytest

from linreg_core.common.errors import InputError
from linreg_core.data.reading import read_table

XY = {"x": [1, 3, 5], "y": [2, 4, 7]}
NUMBERED = {"Column 1": [1, 3, 5], "Column 2": [2, 4, 7]}


def read(text, **overrides):
    return read_table(text.encode(), **overrides)


def columns(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    ("text", "row_numbers", "noted"),
    [
        ("Title\n\nx,y\n1,2\n3,4\n5,7", [4, 5, 6], "row 1 above"),
        ("Station,Oslo\nLat,59.9\nx,y\n1,2\n3,4\n5,7", [4, 5, 6], "rows 1 and 2 above"),
        ("sep=;\nx;y\n1;2\n3;4\n5;7", [3, 4, 5], "row 1 above"),
        ("x,y\ns,m/s\n1,2\n3,4\n5,7", [3, 4, 5], "row 2 below the header"),
        ("x;y\nDOUBLE;INT\n1;2\n3;4\n5;7", [3, 4, 5], "row 2 below the header"),
        ("| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n| 5 | 7 |", [3, 4, 5], "2 empty columns"),
        ("# saved\n# x y\n1 2\n# pause\n3 4\n5 7", [3, 5, 6], "row 4 within"),
        ("x,y,,\n1,2,,\n,,,\n3,4,,\n5,7,,\n,,,", [2, 4, 5], "1 empty row"),
        ("x,y\r\r\n1,2\r\r\n3,4\r\r\n5,7\r\r\n", [3, 5, 7], "3 empty rows"),
        ("x,y\n1,2\n3,4\nx,y\n5,7", [2, 3, 5], "the header again"),
        ("x,y\n1,2\n3,4\n5,7\n\nSource: ONS, 2021\nPage 1 of 1", [2, 3, 4], "rows 6 and 7 below"),
        ("x,y\n1,2\n3,4\n5,7\n\nu,v\n9,9", [2, 3, 4], "rows 6 and 7 below"),
        ("x,y\n1,2\n3,4\n5,7\nTotal,13", [2, 3, 4], "row 5"),
        ("x,y\n1,2\n3,4\n5,7\n,13", [2, 3, 4], "row 5"),
    ],
)
def test_what_surrounds_the_table_is_skipped_and_noted(text, row_numbers, noted):
    table = read(text)
    assert columns(table) == XY
    assert table.source_rows.tolist() == row_numbers
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n5,7", NUMBERED),
        ("My data\n1,2\n3,4\n5,7", NUMBERED),
        (" 1  2\n 3\t4\n 5  7 ", NUMBERED),
        ("1,5;2\n3;4,25", {"Column 1": [1.5, 3], "Column 2": [2, 4.25]}),
        ("1990,5\n1991,6", {"Column 1": [1990, 1991], "Column 2": [5, 6]}),
        ("Al,1990\nBo,1985\nCy,2001", {"Column 1": ["Al", "Bo", "Cy"], "Column 2": [1990, 1985, 2001]}),
        ("Room 101,3\nRoom 102,4", {"Column 1": ["Room 101", "Room 102"], "Column 2": [3, 4]}),
        ("1,\n2,3\n3,4", {"Column 1": [1, 2, 3], "Column 2": [None, 3, 4]}),
        ("price\n1,5\n0,435\n3", {"price": [1.5, 0.435, 3]}),
        ("x y\n1,5 2,5\n3,1 4", {"x": [1.5, 3.1], "y": [2.5, 4]}),
        (
            "land,2019,2020\nA,1500,2600\nB,2200,1",
            {"land": ["A", "B"], "2019": [1500, 2200], "2020": [2600, 1]},
        ),
        ("2019,2020\n1.5,2\n2,3", {"2019": [1.5, 2], "2020": [2, 3]}),
        (",0,1\n0,1.5,2\n1,3.1,4", {"Column 1": [0, 1], "0": [1.5, 3.1], "1": [2, 4]}),
        ("a,a,,a (2)\n1,2,3,4", {"a": [1], "a (3)": [2], "Column 3": [3], "a (2)": [4]}),
        ("Data: x y\n1 2\n3 4\n5 7", XY),
        ("body mass height\n1 2\n3 4\n5 7", NUMBERED),
        ("t,v\n0,err\n1,2\n2,3", {"t": [0, 1, 2], "v": [None, 2, 3]}),
        (
            "n,c,y\n(count),,(mm)\n5,a,broken\n4,b,1\n3,c,2",
            {"n": [5, 4, 3], "c": list("abc"), "y": [None, 1, 2]},
        ),
        ("0,100\n1,150", {"Column 1": [0, 1], "Column 2": [100, 150]}),
        ("0,435\n0,512", {"Column 1": [0.435, 0.512]}),
        ("8.1,92\n734.216,24\n184.398,16", {"Column 1": [8.1, 734.216, 184.398], "Column 2": [92, 24, 16]}),
        ("c,y\na,1\nMax,2\nTotal Wine,3", {"c": ["a", "Max", "Total Wine"], "y": [1, 2, 3]}),
        ("In,,Out\na,b,c\n1,2,3", {"a": [1], "b": [2], "c": [3]}),
        ('"a" "b"\n"1" 3 4\n"2" 5 6', {"Column 1": [1, 2], "a": [3, 5], "b": [4, 6]}),
        ("year,a\n1958,3,4\n1959,5,6", {"year": [1958, 1959], "a": [3, 5], "Column 3": [4, 6]}),
        ("#,c\n1,#ff0000\n2,red", {"#": [1, 2], "c": ["#ff0000", "red"]}),
        ("c,y\n#1,1\n#2,2\nlast,3", {"c": ["#1", "#2", "last"], "y": [1, 2, 3]}),
        ("who,y\nBob,absent\nAl,3\nCy,4\nDi,", {"who": ["Bob", "Al", "Cy", "Di"], "y": [None, 3, 4, None]}),
        ('a, b\n1, "x, y"\n2, "z"', {"a": [1, 2], "b": ["x, y", "z"]}),
        ('a,b\n1,"x\ny"\n2,5" nail', {"a": [1, 2], "b": ["x\ny", '5" nail']}),
        ("a\t\tb\n1\t\t2\n10000\t3\n4\t\t5", {"a": [1, 10000, 4], "b": [2, 3, 5]}),
        ("a\tb\tc\n1\t\t3\n4\t5\t", {"a": [1, 4], "b": [None, 5], "c": [3, None]}),
        ("a,b,c\n1,2\n3,4\n5,6,7", {"a": [1, 3, 5], "b": [2, 4, 6], "c": [None, None, 7]}),
        ("a,b\nx,y\nz,w", {"a": ["x", "z"], "b": ["y", "w"]}),
    ],
)
def test_every_cell_lands_in_its_column(text, expected):
    table = read(text)
    assert columns(table) == expected
    assert all(question.settled_by == "category" for question in table.questions.values())


def test_titles_do_not_turn_two_columns_of_whole_numbers_into_decimals():
    table = read("Report\nMade today\nBy us\nx,y\n" + "".join(f"{n},{n * 7 % 50}\n" for n in range(60)))
    assert columns(table) == {"x": list(range(60)), "y": [n * 7 % 50 for n in range(60)]}


@pytest.mark.parametrize("label", ["Total", "Total Wine", "Totally Nuts", "Max", "Mean Machine", "SD"])
def test_a_row_that_is_only_labelled_like_a_total_is_data(label):
    table = read(f"firm,x,y\nShell,1,2\nBP,3,4\nEni,8,1\n{label},5,2")
    assert table.frame["firm"].tolist() == ["Shell", "BP", "Eni", label]


@pytest.mark.parametrize(
    "below",
    [
        "Total,120,0.4",
        "Total sales,120,",
        "Total,131,9",
        "All firms,120,1.2",
        "Average,30,0.3\nSD,18,0.1",
        "\nMax,50,0.5",
    ],
)
def test_summaries_below_the_data_are_skipped(below):
    table = read(f"firm,sales,share\nA,10,0.1\nB,20,0.2\nC,40,0.4\nD,50,0.5\n{below}")
    assert table.frame["firm"].tolist() == list("ABCD")


def test_a_last_row_that_only_adds_up_is_data():
    assert len(read("x,y\n" + "".join(f"{n},{n}.25\n" for n in range(1, 9)) + "36,38").frame) == 9
    assert len(read("who,y\nA,100\nB,200\nC,700\nD,1000").frame) == 4


def test_a_category_called_all_is_data_even_where_it_adds_up():
    assert len(read("group,days\nALL,1\nALL,2\nALL,3\n" + "AML,5\n" * 20).frame) == 23


def test_a_header_is_found_below_a_very_long_comment():
    assert columns(read("# remark\n" * 1000 + "x,y\n1,2\n3,4\n5,7")) == XY


def test_subtotals_are_skipped():
    table = read("g,y\na,1\nb,2\nSubtotal,3\nc,4\nd,5\nSubtotal,9\nGrand total,12")
    assert columns(table) == {"g": list("abcd"), "y": [1, 2, 4, 5]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n1,200,3\n4,5", "uneven in row 3"),
        ("a b c\n1 2 3\n4 5\n7 8 9\n10 11 12", "uneven in row 3"),
        ('a,b\n1,"x\n2,y\n3,z', "quotation mark.*row 2"),
        ('a,b,c\n1,x,2\n2,",3\n3,",4\n4,y,5', "quotation mark.*row 3"),
    ],
)
def test_rows_that_would_shift_or_vanish_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_rare_overlong_row_is_skipped_and_named():
    table = read("a,b\n" + "1,2\n" * 150 + "1,200,3\n" + "4,5\n" * 50)
    assert table.frame.sum().tolist() == [350, 550]
    assert "row 152" in table.notes[0]


def test_overrides_choose_the_header_the_separator_and_the_encoding():
    assert columns(read("7,8\n1,2", header_row=1)) == {"7": [1], "8": [2]}
    assert columns(read("a,b\nc,d", header_row=0)) == {"Column 1": ["a", "c"], "Column 2": ["b", "d"]}
    assert columns(read("a,b\n1,2\n3,4\n\nu,v\n9,8", header_row=5)) == {"u": [9], "v": [8]}
    assert columns(read("x:y\n1:2\n3:4\n5:7", separator=":")) == XY
    assert list(read_table("вес,рост\n1,2".encode("cp1251"), encoding="cp1251").frame) == ["вес", "рост"]
