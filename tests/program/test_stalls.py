"""Questions on which a plain search is lost for ages. Each takes about a second, and the limit only ends a stall."""
import itertools
import json
import random

import pytest

PATIENCE = "--time-limit 120s"
LATE_STEPS = {10: 55, 29: 40, 52: 24}


def test_find_crosses_a_narrow_pass(ktour):
    for length in (40, 400):
        question = f"2x{length} --piece king --remove 2,8 --start 2,26"
        assert len(json.loads(ktour(f"find {question} --json {PATIENCE}"))["tour"]) == 2 * length - 1


@pytest.mark.parametrize("question", ["6x30", "6x26", "5x40 --closed", "late.board"])
def test_a_listing_leaves_its_dead_ends(ktour, question):
    cells = [str(LATE_STEPS.get(square, ".")) for square in range(64)]
    (ktour.folder / "late.board").write_text("".join(" ".join(cells[at:at + 8]) + "\n" for at in range(0, 64, 8)))
    ktour(f"list {question} --limit 20 --notation index -o t.txt {PATIENCE}")
    tours = [[int(word) for word in line.split()] for line in (ktour.folder / "t.txt").read_text().splitlines()]
    assert tours == sorted(tours)
    assert ktour("verify t.txt") == "20 valid, 0 invalid\n"


def test_sample_sees_that_there_is_no_tour_before_it_needs_its_tables(ktour):
    assert "no tour" in ktour.error('sample 10x10 --closed --prefix "a1 b3 c5 e6 d4 c2" -n 10 --memory 40M', code=1)


def exists(ktour, question, expected):
    """Asks alone and as a batch's row. The program checks each tour before it prints it."""
    alone = json.loads(ktour(f"find {question} --json {PATIENCE}", code=0 if expected else 1))
    row = json.loads(ktour(f"find {question} --batch - {PATIENCE}", stdin="{}\n"))
    assert alone["exists"] == row["exists"] == expected
    return alone


def write_board(ktour, side, numbers):
    cells = [str(numbers.get(square, ".")) for square in range(side * side)]
    (ktour.folder / "p.board").write_text("".join(" ".join(cells[at:at + side]) + "\n"
                                                  for at in range(0, len(cells), side)))


def write_graph(ktour, edges):
    (ktour.folder / "g.txt").write_text("".join(f"{a} {b}\n" for a, b in edges))


@pytest.mark.parametrize("piece, side, clues", [("king", 12, 40), ("king", 17, 150), ("knight", 10, 14),
                                                ("wazir", 11, 14)])
def test_clues_all_over_the_tour(ktour, piece, side, clues):
    tour = json.loads(ktour(f"find {side}x{side} --piece {piece} --seed 4 --json"))["tour"]
    write_board(ktour, side, {tour[step]: step + 1 for step in random.Random(side).sample(range(len(tour)), clues)})
    exists(ktour, f"p.board --piece {piece}", True)


def test_square_numbers_along_a_row(ktour):
    write_board(ktour, 10, {90 + column: (column + 1) ** 2 for column in range(10)})
    exists(ktour, "p.board", True)


def test_count_alone_gets_the_puzzle_solver(ktour):
    ktour("puzzle 13x13 --piece king --clues 70 --seed 1 -o p.board")
    assert ktour(f"count p.board --piece king {PATIENCE}") == "1\n"


@pytest.mark.parametrize("side, clues, options", [(11, 45, ""), (12, 62, ""), (10, 42, "--closed")])
def test_a_listing_gets_the_puzzle_solver(ktour, side, clues, options):
    tour = json.loads(ktour(f"find {side}x{side} --piece king {options} --seed 2 --json"))["tour"]
    steps = [step for step in range(1, len(tour)) if step * clues // len(tour) != (step - 1) * clues // len(tour)]
    write_board(ktour, side, {tour[step]: step + 1 for step in steps})
    question = f"p.board --piece king {options} {PATIENCE}"
    tours = [[int(word) for word in line.split()] for line in ktour(f"list {question} --notation index").splitlines()]
    assert tour in tours and tours == sorted(tours)
    assert ktour(f"count {question}") == f"{len(tours)}\n"


def cliques_between_hubs(hubs, cliques, size, links):
    """Each hub has so many links into each clique. A closed tour needs a hub for each clique."""
    for first in range(hubs, hubs + cliques * size, size):
        yield from itertools.combinations(range(first, first + size), 2)
        yield from ((hub, first + (hub * links + link) % size) for hub in range(hubs) for link in range(links))


@pytest.mark.parametrize("hubs, size, links", [(3, 11, 11), (3, 14, 2), (6, 12, 1), (12, 4, 4), (2, 30, 3)])
def test_a_few_hubs_cannot_serve_more_cliques(ktour, hubs, size, links):
    write_graph(ktour, cliques_between_hubs(hubs, hubs + 1, size, links))
    exists(ktour, "--graph g.txt --closed", False)
    write_graph(ktour, cliques_between_hubs(hubs, hubs + 2, size, links))
    exists(ktour, "--graph g.txt", False)
    write_graph(ktour, cliques_between_hubs(hubs, hubs, size, links))
    exists(ktour, "--graph g.txt --closed", True)


def test_count_list_and_sample_see_a_bottleneck_too(ktour):
    write_graph(ktour, cliques_between_hubs(3, 4, 11, 11))
    reason = exists(ktour, "--graph g.txt --closed", False)["reason"]
    assert "without 0, 1 and 2 the board falls into 4 pieces" in reason
    assert ktour(f"count --graph g.txt --closed {PATIENCE}") == "0\n"
    assert json.loads(ktour("count --graph g.txt --closed --estimate --json"))["tours"] == 0
    assert ktour(f"count --graph g.txt --closed --batch - {PATIENCE}", stdin="{}\n") == '{"count":"0"}\n'
    assert ktour(f"list --graph g.txt --closed {PATIENCE}") == ""
    assert "4 pieces" in ktour.error(f"sample --graph g.txt --closed -n 1 {PATIENCE}", code=1)


@pytest.mark.parametrize("question, expected", [
    ("4x300 --wrap cols --closed", False), ("60x4 --wrap rows --start b2", False),
    ("4x101 --wrap cols --closed", True), ("4x100 --wrap both --closed", True)])
def test_long_cylinders_and_tori(ktour, question, expected):
    exists(ktour, question, expected)


def test_many_vertices_that_lead_only_to_as_many(ktour):
    """The 200 outer vertices and their 200 neighbours would make a cycle by themselves, without the other 300."""
    choose = random.Random(1).sample
    outer = [(500 + at, near) for at in range(200) for near in (at, (at + 1) % 200, *choose(range(200), 2))]
    write_graph(ktour, outer + [(vertex, other) for vertex in range(200, 500) for other in choose(range(500), 8)])
    exists(ktour, "--graph g.txt --closed", False)


@pytest.mark.parametrize("question", ["8x8 --closed --symmetric half-turn", "18x18 --closed --symmetric quarter-turn",
                                      "9x9 --symmetric half-turn"])
def test_a_symmetric_tour_with_step_numbers(ktour, question):
    tour = json.loads(ktour(f"find {question} --seed 1 --json"))["tour"]
    exists(ktour, f"{question} --step 7=#{tour[6]} --step 20=#{tour[19]}", True)


@pytest.mark.parametrize("question, steps", [
    ("50x50 --closed --symmetric quarter-turn", (1, 1000)), ("120x120 --closed --symmetric half-turn", (2,)),
    ("30x30 --closed --symmetric half-turn", (1, 2, 3, 500)), ("41x41 --symmetric half-turn", (300, 1500))])
def test_step_numbers_that_lie_far_apart_in_a_symmetric_tour(ktour, question, steps):
    tour = json.loads(ktour(f"find {question} --seed 1 --json"))["tour"]
    exists(ktour, question + "".join(f" --step {step}=#{tour[step - 1]}" for step in steps), True)


@pytest.mark.parametrize("question", [
    "18x18 --closed --symmetric quarter-turn --step 1=a1 --step 41=r18",  # r18 is half a tour after a1
    "18x18 --closed --symmetric half-turn --step 1=a1 --step 165=i9",  # i9 is more than two moves from r18
    "101x101 --symmetric half-turn --step 21=#5100",  # the centre is the middle step
    "101x101 --symmetric half-turn --step 21=#2000 --step 10181=#2002"])
def test_step_numbers_that_clash_with_their_images(ktour, question):
    exists(ktour, question, False)


def test_a_hub_may_have_any_number_of_neighbours(ktour):
    rim = 700
    write_graph(ktour, [edge for spoke in range(rim) for edge in ((spoke, (spoke + 1) % rim), (spoke, rim))])
    for options in ("--closed", f"--start {rim}", f"--start 0 --end {rim // 2}"):
        exists(ktour, f"--graph g.txt {options}", True)
    assert len(json.loads(ktour("find --graph g.txt --closed --seed 1 --json"))["tour"]) == rim + 1


def test_a_large_dense_graph_is_refused_by_the_search(ktour):
    write_graph(ktour, [(a, b) for a in range(64) for b in range(a) if (a * b + a + b) % 11])
    assert "years" in ktour.error("count --graph g.txt --closed --engine search")


def test_a_small_dense_graph_is_searched_without_planning(ktour):
    write_graph(ktour, itertools.product(range(7), range(7, 14)))
    result = json.loads(ktour("count --graph g.txt --closed --undirected --json"))
    assert (result["count"], result["engine"]) == (str(5040 * 720 // 2), "search")
