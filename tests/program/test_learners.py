"""Partial walks, pictures that play, and reasons that can be checked by hand."""
import re
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
CLUES = "1 . . .\n. . 2 .\n. # . 7\n"


def numbers_in(picture):
    return [[cell.strip() for cell in line.split("│")[1:-1]] for line in picture.splitlines() if "│" in line]


def frames(svg, rows, cols):
    """The board after each event, as --trace prints it."""
    root = ElementTree.fromstring(svg)
    for time in root.find(f".//{SVG}animateTransform").get("keyTimes").split(";"):
        grid = [["."] * cols for _ in range(rows)]
        for group in root.iter(f"{SVG}g"):
            if (change := group.find(f"{SVG}animate")) is None:
                continue
            passed = sum(float(key) <= float(time) for key in change.get("keyTimes").split(";"))
            if change.get("values").split(";")[passed - 1] == "visible":
                disc = group.find(f"{SVG}circle")
                grid[int(disc.get("cy")) // 40][int(disc.get("cx")) // 40] = group.find(f"{SVG}text").text
        yield [cell for row in grid for cell in row]


def test_a_walk_may_stop_short(ktour):
    picture = ktour("draw - --board 3x3 --partial", stdin="a3 c2 a1 b3 c1 a2 c3 b1\n")
    assert numbers_in(picture) == [["1", "4", "7"], ["6", "", "2"], ["3", "8", "5"]]
    assert picture.endswith("from a3 to b1, 8 of 9 squares\n")
    ktour.run("draw - --board 3x3", stdin="a3 c2 a1\n", code=2)
    assert "--partial draws" in ktour.error("draw - --board 3x3 -q", stdin="a3 c2 a1 b3 c1 a2 c3 b1\n")
    assert "cannot move" in ktour.error("draw - --board 3x3 --partial -q", stdin="a3 c2 c1\n")
    assert "--board" in ktour.error("draw - --partial", stdin="a3 c2 a1\n")


def test_walks_and_tours_keep_their_order(ktour):
    tour = ktour("find 3x4 --start a3 --format squares")
    sheet = ktour("draw - --board 3x4 --partial --from squares --limit 3", stdin=f"a1 b3\n{tour}d1 b2 d3\n")
    assert re.findall(r"from (\w+)", sheet) == ["a1", "a3", "d1"]


def test_clues_are_drawn_where_they_stand(ktour):
    assert numbers_in(ktour("draw - --partial", stdin=CLUES)) == [
        ["1", "", "", ""], ["", "", "2", ""], ["", "##", "", "7"]]
    drawn = ElementTree.fromstring(ktour("draw - --partial --format svg", stdin=CLUES)).find(f"{SVG}g")
    assert [text.text for text in drawn.iter(f"{SVG}text")] == ["1", "2", "7"]
    assert [path.get("d") for path in drawn.iter(f"{SVG}path")] == ["M20 20l 80 40"]


def test_a_tour_plays_move_by_move(ktour):
    grid = ktour("find 3x4 --format grid")
    played = ktour("draw - --animate", stdin=grid)
    assert list(frames(played, 3, 4)) == [
        [cell if int(cell) <= step else "." for cell in grid.split()] for step in range(1, 13)]


def test_only_a_closed_tour_plays_a_closing_move(ktour):
    assert ktour("find 6x6 --closed --animate").count("stroke-dasharray=\"3 6\"") == 1
    assert "stroke-dasharray=\"3 6\"" not in ktour("find 6x6 --not-closed --animate")


@pytest.mark.parametrize("rows, cols, start, code", [(3, 4, "a1", 0), (3, 3, "a1", 1)])
def test_a_search_plays_as_it_is_traced(ktour, rows, cols, start, code):
    search = f"find {rows}x{cols} --start {start} --trace"
    traced = [block.split("\n", 1)[1].split() for block in ktour(search, code=code).split("\n\n") if "event" in block]
    assert ktour(f"{search} --animate -o search.svg", code=code) == ""
    assert list(frames((ktour.folder / "search.svg").read_text(), rows, cols)) == traced
    assert list(frames(ktour(f"{search} --animate --limit 5", code=code), rows, cols)) == traced[:5]


@pytest.mark.parametrize("arguments, words", [
    ("draw t.txt --animate --limit 2", "one tour"),
    ("draw t.txt --animate -o t2.txt", "SVG"),
    ("find 5x5 --animate -o t.csv", ".svg"),
    ("find 200x200 --animate -o large.svg", "20,000"),
    ("solve 8x8", "ktour find")])
def test_refusals(ktour, arguments, words):
    ktour("list 3x4 -o t.txt")
    assert words in ktour.error(arguments)


def test_the_default_trace_reaches_a_tour_of_5x5(ktour):
    assert "The trace stops" not in ktour("find 5x5 --start a1 --trace")


def test_the_reason_for_4x4_can_be_checked(ktour):
    assert "without b3, c3, b2 and c2 the board falls into 6 pieces" in ktour("find 4x4", code=1)
