"""A history as people save it. The rows are invented."""

import pytest

from cases.kit import HistoryError, read_history, split_history

PLAIN = "day,site,cost\n2025-03-24,Café,1234.5\n2025-01-02,Elm,-80\n"
ROWS = [
    {"day": "2025-01-02", "site": "Elm", "cost": -80},
    {"day": "2025-03-24", "site": "Café", "cost": 1234.5},
]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "history.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_history(path, date="day", text=["site"], numbers=["cost"], **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").replace("é", "e\u0301"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        "sep=;\nday;site;cost\n24.03.2025;Café;1.234,50 €\n02.01.2025;Elm;80,00-\n",
        'Export, 2025\n\n Cost ,Name,SITE,Day,\n"$1,234.50" ,Al, Café ,3/24/25,\n,,,,\n'
        "(80),Bo,Elm\xa0,1/2/25\n,Total,,\n",
        'day,site,cost\n"March 24, 2025",Café,1 234.5\nday,site,cost\nThu 2nd Jan 2025,Elm,−80\n',
        "day,site,cost\n45740,Café,1.2345E+03\n2025-01-02 00:00:00,Elm,-80.0\nTotal,,1154.5\n",
    ],
    ids=["plain", "windows", "mac", "unicode text", "german", "report", "typed", "serial"],
)
def test_each_way_of_saving_it_gives_the_same_rows(read, content):
    assert read(content) == ROWS


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1/1/2025,A,1\n01/02/2025,B,2", "line 3: day is '01/02/2025': .* day_first=True"),
        ("24/03/2025,A,1\n\n03/24/2025,B,2", "line 4: day is '03/24/2025': .* same form"),
        ("2025-02-30,A,1", "line 2: day is '2025-02-30': expected a date"),
        ('2025-01-02,"A\nB",1\n2025-01-03,C,1.234', "line 4: cost is '1.234': .* decimal="),
        ('2025-01-02,A,1.5\n2025-01-03,B,"1,5"', "line 3: cost is '1,5': .* same form"),
        ("2025-01-02,A,12%", "line 2: cost is '12%': expected a number"),
        ("2025-01-02,A,1e999", "line 2: cost is '1e999': expected a number"),
        ("2025-01-02,A,n/a", "line 2: cost is 'n/a': .* may_be_blank"),
        ("2025-01-02,A,1,234", "line 2: expected 3 cells, not 4"),
        ('2025-01-02,"A,1\n2025-01-03,B,2', "line 2: expected CSV, with its quotes paired"),
        ("", "expected rows under the header"),
    ],
)
def test_what_cannot_be_read_for_sure_stops_with_its_line_and_value(read, rows, message):
    with pytest.raises(HistoryError, match=f"^history.csv: {message}"):
        read(f"day,site,cost\n{rows}\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.encode("cp1252"), 'line 2: expected UTF-8 text; .* encoding="cp1252"'),
        (b"PK\x03\x04", "not a workbook"),
        ("day;place;cost\n", "a header with 'site'; the nearest row has 'day', 'place', 'cost'"),
        ("day,site,cost,Cost\n", "one column named 'cost'"),
        ("", "the file is empty"),
    ],
)
def test_the_wrong_kind_of_file_is_named(read, content, message):
    with pytest.raises(HistoryError, match=message):
        read(content)


def test_options_settle_what_the_file_does_not(read):
    content = "day;site;cost\n01/02/2025 1:05 PM;Café;1.234\n01/02/2025;Elm;\n".encode("cp1252")
    rows = read(content, day_first=True, decimal=",", encoding="cp1252", may_be_blank=["cost"])
    assert rows == [
        {"day": "2025-02-01 00:00:00", "site": "Elm", "cost": None},
        {"day": "2025-02-01 13:05:00", "site": "Café", "cost": 1234},
    ]


def test_the_day_of_the_split_is_held_out():
    assert split_history(ROWS, date="day", at="2025-03-24") == (ROWS[:1], ROWS[1:])
    with pytest.raises(HistoryError, match="they run from 2025-01-02 to 2025-03-24"):
        split_history(ROWS, date="day", at="2026-01-01")
