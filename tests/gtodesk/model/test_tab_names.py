from gtodesk.model.draft import Draft
from gtodesk.model.study import Study
from gtodesk.model.tab_names import tab_names

SPOT = {"board": "Kh 7d 3d", "title": "BB vs BTN, single-raised pot", "stack": 97.5}


def names(*changes):
    return tab_names([Study(Draft(SPOT | each)) for each in changes])


def test_namesakes_say_how_they_differ():
    short = "Kh7d3d BB v BTN SRP"
    assert names({}, {"board": "Kh 7d 3d 2c"}) == [short, "Kh7d3d2c BB v BTN SRP"]
    assert names({}, {"lock": [{}]}) == [short, f"{short} locked"]
    assert names({}, {"stack": 37.5}) == [f"{short} stack 97.5", f"{short} stack 37.5"]
    assert names(*({"title": f"A long lesson on dry boards, part {part}"} for part in "AB")) == [
        f"Kh7d3d A long lesson on… {part}" for part in "AB"
    ]


def test_a_number_stays_with_its_tab():
    studies = [Study(Draft({"title": title})) for title in ("A", "A", "A (2)")]
    assert tab_names(studies) == ["A", "A (2)", "A (2) (2)"]
    assert tab_names(studies[::-1]) == tab_names(studies)[::-1]
