"""Questions on which a plain search is lost for ages. Each takes about a second, and the limit only ends a stall."""
import json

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
