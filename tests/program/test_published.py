"""Published counts, from tests/published-counts.tsv, by each engine that reaches them within a second or so."""
import csv
import pathlib

import pytest

RECORDS = pathlib.Path(__file__).parents[2] / "results" / "records"

with open(pathlib.Path(__file__).parent.parent / "published-counts.tsv", encoding="utf-8") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t"))


@pytest.mark.parametrize("engine", ["search", "frontier"])
def test_published_counts(ktour, engine):
    rows = [row for row in ROWS if engine in row["engines"].split()]
    assert len(rows) > 100
    for row in rows:
        assert ktour(f"count {row['arguments']} --engine {engine} -t 1") == row["count"] + "\n", row


def test_the_records_of_closed_9x10_add_up_to_the_published_count(ktour):
    records = " ".join(map(str, sorted((RECORDS / "9x10-closed" / "a").glob("*.json"))))
    assert ktour(f"merge {records}") == "19381952998732022416892\n"  # emathgroup/selectedTopics, knight-tour.md
