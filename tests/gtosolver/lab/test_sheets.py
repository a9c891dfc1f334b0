import numpy as np
import pytest

from gtosolver.errors import InputError
from gtosolver.lab.matrix_games import MatrixGame, load_matrix_game
from gtosolver.lab.sheets import Sheet, parse_pasted, parse_sheet, sheet_text
from tests.support.solved import DATA

pytestmark = pytest.mark.quick

CLEAN = ",Call,Fold\nBluff,-1500.5,0.25\nCheck,55%,3/-1.5\n"
PAYOFFS = [[[-1500.5, 0.25], [0.55, 3]], [[1500.5, -0.25], [0.45, -1.5]]]


def game(text):
    return MatrixGame.from_sheet(parse_sheet(text))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        f"```csv\n{CLEAN}```".encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        b";Call;Fold\nBluff;-1500,5;0,25\nCheck;55 %;3/-1,5\n",
        b"sep=;\nYou;Call;Fold\nBluff;-1.500,50;0,250\nCheck;55,0%;3 / -1,5",
        b',Call,Fold\nBluff,"-1500,5","0,25"\nCheck,55%,"3/-1,5"\n',
        b',Call,Fold\nBluff,"($1,500.50)",.25\nCheck,55.00%,+3/-1.5\n',
        ",Call,Fold\nBluff,−1\u202f500.5,2.5E-01\nCheck,55%,'3/−1.5\n".encode(),
        b"My game, first try;;\n;;\n;Call;Fold\n\nBluff;-1500,5;0,25\n;;\nCheck;55%;3/-1,5\n;;\nBy me;;\n",
        b"My game\nSaved,2025\n\n,,Villain,\n,, Call ,Fold,\n,Bluff,-1500.5,0.25,\n,Check, 55%, 3/-1.5,\n",
    ],
)
def test_a_file_as_spreadsheets_save_it_reads_like_a_clean_one(data, tmp_path):
    (path := tmp_path / "game.csv").write_bytes(data)
    read = load_matrix_game(path)
    assert read.names == (("Bluff", "Check"), ("Call", "Fold"))
    assert read.payoffs.tolist() == PAYOFFS


@pytest.mark.parametrize(
    ("text", "columns", "payoffs"),
    [
        ("Bet,33%,66%\n1,1,2\n2,3,4", ("33%", "66%"), [[1, 2], [3, 4]]),
        ("Title\n,1,2\n1,1,2", ("1", "2"), [[1, 2]]),
        ("Title\n\n;X\nA;0,5", ("X",), [[0.5]]),
        (";X;Y\nA;1,250;2,0", ("X", "Y"), [[1.25, 2]]),
        (",X,Y\nA,1.250,2", ("X", "Y"), [[1.25, 2]]),
        (',X,Y\nA,"1,250",2.5', ("X", "Y"), [[1250, 2.5]]),
    ],
)
def test_reads_odd_shapes_and_names(text, columns, payoffs):
    assert (game(text).names[1], game(text).payoffs[0].tolist()) == (columns, payoffs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",X,Y\nA,1,2\nB,3", 'ragged: the cell in row "B", column "Y" is empty .* ends with "3"'),
        (",X,Y\nA,1,2\nB", 'row "B", column "X" is empty'),
        (",X,Y\nA,1,2,7\nB,3,4", 'ragged: row "A" holds "7" after column "Y"'),
        (",X,Y\nA,1,2,7\nB,3,4,8", 'ragged: row "A" holds "7"'),
        (",X,Y\nA,,2\nB,3,4", 'row "A", column "X" is empty'),
        (",X,Y\nA,1,lots\nB,3,4", 'row "A", column "Y" holds "lots", which is not a number'),
        (",X,Y\nA,no,yes\nB,3,4", 'row "A", column "X" holds "no"'),
        (",X\nA,nan", 'holds "nan"'),
        (",X\nA,1 2", 'holds "1 2"'),
        (",X\nA,1e99", "too large"),
        (",X\nA,1/2/3", "more than two payoffs"),
        (',X\nA,"1,000"', 'holds "1,000", which can be read two ways: write 1000 or 1.000'),
        (";X;Y\nA;1,250;2", 'holds "1,250", which can be read two ways: write 1250 or 1.25\\b'),
        (";X\nA;1.000", 'holds "1.000", which can be read two ways'),
        (",X,Y\nA,0,-2 / 3\nB,1/1,0", 'holds "-2/3" .* slash .* write -0.666667 for the fraction'),
        (",X,Y\nA,55%,0.4\nB,30%,50%", 'holds "0.4" beside win rates.* write 40% .* or 0.4/-0.4'),
        (",X,X\nA,1,2", 'Two columns are named "X"'),
        (",X,Y\n,1,2\nB,3,4", "row 1 needs a name"),
        ("1,2\n3,4", "must name the strategies"),
        ("", "No table"),
        ("Just words\nand more", "No table"),
        (",X,Y", "No table"),
    ],
)
def test_bad_input_names_the_cell(text, message):
    with pytest.raises(InputError, match=message):
        game(text)


def test_a_slash_parts_two_payoffs_only_where_it_makes_no_fraction():
    with pytest.raises(InputError, match=r'row "Up", column "Right" holds "1/2" .* slash'):
        load_matrix_game(DATA / "faults" / "fractions.csv")
    assert game(",X,Y\nA,0/0,1/2\nB,1/3,0/0").payoffs[1].tolist() == [[0, 2], [3, 0]]
    assert game(",X,Y\nA,1,4/0\nB,3/-2,2/2").payoffs[1].tolist() == [[-1, 0], [-2, 2]]


def test_saving_keeps_the_text_and_runs_no_formula():
    sheet = Sheet(("=1+1", "'@odd", 'é, "x"; y'), ("-EV",), (("-1/2",), ("=oops",), ("55%",)))
    text = sheet_text(sheet)
    assert parse_sheet(text) == sheet
    assert text.startswith(",'-EV\n'=1+1,-1/2\n''@odd,'=oops\n")


@pytest.mark.parametrize(
    ("text", "pasted"),
    [
        ("0,5\n", [["0.5"]]),
        ("Rock", [["Rock"]]),
        ("1\t2,5\r\n3\t4\r\n", [["1", "2.5"], ["3", "4"]]),
        ("\tX\nA\t1\n", Sheet(("A",), ("X",), (("1",),))),
    ],
)
def test_pasting_tells_a_block_from_a_table(text, pasted):
    assert parse_pasted(text) == pasted


def test_a_block_grows_the_table():
    sheet = Sheet(("A",), ("Strategy 2",), (("1",),)).with_block(1, 0, [["2", "3"]], "0")
    assert sheet == Sheet(("A", "Strategy 2"), ("Strategy 2", "Strategy 3"), (("1", "0"), ("2", "3")))
    with pytest.raises(InputError, match="at least one strategy"):
        sheet.without(columns=[0, 1])


def test_win_rates_make_a_zero_sum_game():
    read = game(",X,Y\nA,55%,10%\nB,33.3%,70%")
    assert (read.is_zero_sum, read.payoff_text(np.float64(0.555))) == (True, "55.5%")


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        (",L,R\nU,1,2\nD,3,4.5\nTotal,4,6.5", (2, 2)),
        (",L,R,Average\nU,1,2,1.5\nD,3,4.25,3.63", (2, 2)),
        (",L,R,Sum\nU,1,2,3\nD,3,4,7\nSum,4,6,10", (2, 2)),
        (",L,R\nNice,1,2\nFair,3,4\nMean,5,0", (3, 2)),
    ],
)
def test_totals_are_no_strategies(text, shape):
    assert parse_sheet(text).shape == shape


@pytest.mark.parametrize("text", [",L,M,R\n,1,2,3\n,4,5,6", "L,M,R\n1,2,3\n-4,5,6"])
def test_payoffs_are_not_taken_for_missing_names(text):
    with pytest.raises(InputError, match='The rows need names, but the first starts with "1", under "L"'):
        parse_sheet(text)


@pytest.mark.parametrize("cell", ["9" * 100_000 + "x", "1" + " " * 100_000 + "x"], ids=["digits", "spaces"])
def test_a_very_long_cell_is_refused(cell):
    with pytest.raises(InputError, match="is not a number"):
        MatrixGame.from_sheet(parse_sheet(f",Left,Right\nUp,1,{cell}\nDown,0,1"))
