"""Batches and puzzles."""
import itertools
import json
import pathlib

import numpy as np
import pandas as pd
import pytest

import ktour

ROWS = [{"id": "007", "prefix": ["a1", "b3"]}, {"id": 2, "start": "b1"}, {"id": "bad", "start": "z9"},
        {"rows": 3, "cols": 4, "piece": "king"}]


def test_answers_are_the_commands(command):
    pathlib.Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    expected = command.lines("find 5x5 --batch rows.jsonl --not-closed")
    assert [answer.get("exists") for answer in expected] == [True, False, None, True]
    assert list(ktour.find_batch(ROWS, "5x5", not_closed=True)) == expected
    assert list(ktour.find_batch("rows.jsonl", "5x5", not_closed=True)) == expected


def test_a_gap_in_a_table_of_pandas_is_a_field_left_out():
    rows = pd.DataFrame([{"start": "a1"}, {"end": "c3"}]).to_dict("records")
    assert [answer["count"] for answer in ktour.count_batch(rows, "5x5")] == [304, 64]


def test_counts_are_ints_and_a_bad_row_stops_nothing():
    rows = [*ROWS, {"start": object()}, None, {"prefix": np.array([0, 7], np.uint8), "id": np.int64(9)}]
    answers = list(ktour.count_batch(rows, "5x5"))
    kings = ktour.count("3x4", piece="king")
    assert [answer.get("count") for answer in answers] == [152, 0, None, kings, None, None, 152]
    assert [answer.get("id") for answer in answers] == ["007", 2, "bad", None, None, None, 9]
    assert ["error" in answer for answer in answers] == [False, False, True, False, True, True, False]


def test_tables_are_those_of_count():
    for notation in ("chess", "index"):
        table = ktour.count("5x5", prefix="a1 b3", by="next", notation=notation)
        assert next(ktour.count_batch(ROWS, "5x5", by="next", notation=notation))["by"] == table
        assert next(ktour.find_batch(ROWS, "5x5", by="next", notation=notation))["next"] == {
            square: count > 0 for square, count in table.items()}
    assert next(ktour.count_batch([{}], "5x5", by="symmetry"))["by"] == ktour.count("5x5", by="symmetry")


def test_a_slow_row_gets_none():
    answers = ktour.count_batch([{"rows": 8, "cols": 8}, {"rows": 1, "cols": 1}], row_time_limit=0.2, threads=1)
    assert [answer["count"] for answer in answers] == [None, 1]


def test_rows_are_read_as_they_are_needed():
    ids = itertools.count()
    answers = ktour.count_batch(({"id": number} for number in ids), "1x1", threads=2)
    assert [answer["id"] for answer in itertools.islice(answers, 500)] == list(range(500))
    assert next(ids) < 100_000
    assert list(ktour.count_batch([], "5x5")) == []


def test_a_failure_of_the_rows_source_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(ktour.count_batch(({"id": 1 // number} for number in range(200, -1, -1)), "1x1"))
    with pytest.raises(TypeError, match="a dict for each row"):
        ktour.count_batch({"prefix": [0]}, "5x5")


def test_texts_and_lists_of_any_length_get_verdicts():
    tour = ktour.find("5x5")
    rows = [{"tour": tour}, {"tour": tour.names[:3]}, {"tour": "Sure! " + " ".join(tour.names) + " is my answer."}]
    answers = ktour.verify_batch(rows, "5x5", extract=True)
    assert [(answer["valid"], answer["legal_steps"]) for answer in answers] == [(True, 25), (False, 3), (True, 25)]
    assert next(ktour.verify_batch([{"tour": " ".join(map(str, tour + 1))}], 5, from_="indices", base=1))["valid"]


def test_puzzles_are_the_commands_and_serve_as_boards_and_rows(command):
    puzzles = ktour.puzzles("4x4", 3, seed=5, piece="king")
    assert len(puzzles) == 3 and puzzles == command.lines("puzzle 4x4 -n 3 --seed 5 --piece king")
    assert [ktour.find(puzzle).tolist() for puzzle in puzzles] == [puzzle["tour"] for puzzle in puzzles]
    assert [answer["count"] for answer in ktour.count_batch(puzzles)] == [1, 1, 1]
    assert len(ktour.puzzles("5x5", seed=1, clues=12)[0]["steps"]) == 12
