"""Published counts, by each engine that reaches them within a second or so, and the counts that results/ states."""
import csv
import json
import pathlib
import re
import subprocess
import sys

import pytest

RESULTS = pathlib.Path(__file__).parents[2] / "results"

with open(pathlib.Path(__file__).parent.parent / "published-counts.tsv", encoding="utf-8") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t"))
with open(RESULTS / "small-boards.tsv", encoding="utf-8") as table:
    SMALL_BOARDS = {row["arguments"]: row["count"] for row in csv.DictReader(table, delimiter="\t")}


@pytest.mark.parametrize("engine", ["search", "frontier"])
def test_published_counts(ktour, engine):
    rows = [row for row in ROWS if engine in row["engines"].split()]
    assert len(rows) > 100
    for row in rows:
        assert ktour(f"count {row['arguments']} --engine {engine} -t 1") == row["count"] + "\n", row


def total_of(ktour, run):
    return int(ktour("merge " + " ".join(map(str, (RESULTS / "records" / run).glob("*.json")))))


@pytest.mark.parametrize("run", "ab")
@pytest.mark.parametrize("board, tours", [
    ("8x9", 6_132_937_892_156_709_562),  # OEIS A389760
    ("9x10-closed", 19_381_952_998_732_022_416_892)])  # emathgroup/selectedTopics, knight-tour.md
def test_the_records_add_up_to_the_published_counts(ktour, board, tours, run):
    assert total_of(ktour, f"{board}/{run}") == tours
    assert f"{tours:,}" in (RESULTS / "records" / "README.md").read_text()


@pytest.mark.parametrize("board", ["9x9", "10x10-closed"])
def test_both_runs_give_the_number_that_the_pages_state(ktour, board):
    tours = total_of(ktour, f"{board}/a")
    assert total_of(ktour, f"{board}/b") == tours
    for page in (RESULTS / "records" / "README.md", RESULTS.parent / "README.md"):
        assert f"{tours:,}" in page.read_text()


@pytest.mark.parametrize("score, extremes", [("acute", {4: 28068, 42: 56}), ("crossings", {69: 40})])
def test_the_census_of_8x8_has_the_known_total_and_knuths_extremes(score, extremes):
    with open(RESULTS / f"8x8-closed-by-{score}.csv", encoding="utf-8") as rows:
        tours = {int(row[score]): int(row["count"]) for row in csv.DictReader(rows)}
    assert sum(tours.values()) == 13_267_364_410_532  # OEIS A001230
    assert extremes.items() <= tours.items() and min(tours) == min(extremes)  # pre-fascicle 8A


def test_burnsides_sum_for_9x9_is_whole(ktour):
    """A path that is its own image runs backward there, and fixes one square. Only the half turn can do that."""
    undirected, odd = divmod(total_of(ktour, "9x9/a"), 2)
    assert odd == 0
    assert (undirected + int(SMALL_BOARDS["9x9 --symmetric half-turn --undirected"])) % 8 == 0


def test_burnsides_sum_for_closed_10x10_is_whole(ktour):
    """A class with a quarter turn has two tours, and each of those is fixed by both quarter turns."""
    tours = total_of(ktour, "10x10-closed/a")
    half_turn = int(SMALL_BOARDS["10x10 --closed --symmetric half-turn --undirected"])
    assert (tours + half_turn + 2 * 2 * 415_902) % 8 == 0  # Marlow, in pre-fascicle 8A


def test_the_smallest_boards_of_the_results_count_the_same_again(ktour):
    rows = {arguments: count for arguments, count in SMALL_BOARDS.items() if int(count) < 10**7}
    assert len(rows) > 30
    assert {arguments: ktour(f"count {arguments} -t 1").strip() for arguments in rows} == rows


def estimate(records, tours):
    return subprocess.run([sys.executable, RESULTS.parent / "scripts" / "estimate-count", *records], input=tours,
                          capture_output=True, text=True)


def test_a_few_shards_and_random_tours_give_the_total_of_all_shards(ktour):
    records = [RESULTS / "records" / "9x10-closed" / "b" / f"{shard}.json" for shard in range(0, 24, 3)]
    tours = ktour("sample 9x10 --closed --method walk -n 3000 --seed 1 --notation index")
    low, high = map(float, re.search(r"tours: .*from (.*) to (.*)", estimate(records, tours).stdout).groups())
    assert low < total_of(ktour, "9x10-closed/b") < high < 1.3 * low


def test_one_slow_shard_does_not_put_the_lower_bound_below_the_time_spent(ktour):
    records = [RESULTS / "records" / "10x10-closed" / "a" / f"{shard}.json" for shard in (11, 38)]
    spent = sum(json.loads(record.read_bytes())["core_microseconds"] for record in records) / 3.6e9
    tours = ktour("sample 10x10 --closed --method walk -n 500 --seed 2 --notation index")
    low = re.search(r"core hours: .*from (.*) to", estimate(records, tours).stdout)[1]
    assert float(low) == pytest.approx(spent, rel=0.001)


@pytest.mark.parametrize("records, tours, cause", [
    ("9x10-closed/a/0.json 9x10-closed/b/1.json", "", "of one count"),
    ("9x10-closed/a/0.json 9x10-closed/a/1.json 9x10-closed/a/1.json", "", "each once"),
    ("9x10-closed/a/0.json 9x10-closed/a/job.plan", "", "give the records"),
    ("9x9/a/0.json 9x9/a/1.json", "", "only closed tours"),
    ("9x10-closed/a/0.json 9x10-closed/a/1.json", "a1 b3\n", "line 1 is no tour"),
    ("9x10-closed/a/0.json 9x10-closed/a/1.json", "", "give more tours")])
def test_an_estimate_from_the_wrong_files_is_refused(records, tours, cause):
    done = estimate([RESULTS / "records" / name for name in records.split()], tours)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
