"""One call of the library: its keywords, its question, and the wait for its results."""
from __future__ import annotations

import difflib
import itertools
import logging
import os
import select
import sys
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from typing import Any, TypeVar

from . import _core
from ._json import to_json
from ._options import Board, Options, amount, path_bytes, question_words, whole, whole_or_none

Result = TypeVar("Result")

log = logging.getLogger("ktour")

_LOOK_SECONDS = 0.1
_ROWS_AT_A_TIME = 64
_MOST_THREADS = 4096


class Call:
    def __init__(self, options: Mapping[str, Any], known: type = Options) -> None:
        for name in options.keys() - known.__annotations__.keys():
            close = difflib.get_close_matches(name, known.__annotations__, n=1)
            raise TypeError(f"unexpected keyword argument {name!r}" + "".join(f"; did you mean {c!r}?" for c in close))
        self.options = options
        self.words = _core.Words(question_words(options))
        self.run = _core.RunOptions(whole_or_none("threads", options.get("threads"), 1, _MOST_THREADS) or 0,
                                    amount(options.get("memory")), amount(options.get("time_limit")),
                                    bool(options.get("no_limits")))

    def board(self, board: Board) -> _core.Question | None:
        """The question that the board gives alone, if there is one."""
        if self.options.get("graph"):
            if board is not None:
                raise TypeError("`graph` takes the place of the board; give only one")
            board = ""
        if board is None:
            return None
        if isinstance(board, Mapping):
            return _core.question_of_row(to_json(board))
        return self.result(_core.parse_board(_board_word(board), self.words, self.run), shows_progress=False)

    def question(self, board: Board) -> _core.Question:
        if isinstance(board, Mapping) and self.options.get("hole"):
            raise ValueError("`hole` is for board files; to make a hole, use `remove`")
        question = self.board(board)
        if question is None:
            raise TypeError("a board is needed, such as '8x8'")
        return question.with_words(self.words)

    def result(self, job: _core.Job[Result], shows_progress: bool = True) -> Result:
        (only,) = self.results(job, shows_progress=shows_progress)
        return only

    def results(self, job: _core.Job[Result], rows: Iterator[bytes] | None = None,
                shows_progress: bool = True) -> Generator[Result, None, None]:
        """What the job gives, as it comes. However the loop ends, the job has ended by then."""
        news = select.poll()
        news.register(job.descriptor(), select.POLLIN)
        progress = _Progress(shows_progress and self.options.get("progress"))
        try:
            while True:
                if rows is not None and job.wants_rows():
                    job.feed(list(itertools.islice(rows, _ROWS_AT_A_TIME)))
                news.poll(1000 * _LOOK_SECONDS)
                try:
                    results = job.take()
                finally:
                    self._log(job.take_notices(), progress)
                if results is None:
                    return progress.show(1.0, is_last=True)
                progress.show(job.fraction())
                yield from results
        finally:
            while not job.cancel():
                news.poll(1000 * _LOOK_SECONDS)
            progress.erase()

    def _log(self, notices: list[str], progress: _Progress) -> None:
        for notice in [] if self.options.get("quiet") else notices:
            progress.erase()
            log.warning("%s", notice)


class _Progress:
    """Passes the share that is done to the user's function, or draws a bar."""

    _CELLS = 30

    def __init__(self, wanted: bool | Callable[[float | None], object] | None) -> None:
        self._report = wanted if callable(wanted) else self._draw if wanted else None
        self._began = self._shown = time.monotonic()
        self._width = 0

    def show(self, fraction: float | None, is_last: bool = False) -> None:
        if self._report and (is_last or time.monotonic() - self._shown >= _LOOK_SECONDS):
            self._shown = time.monotonic()
            self._report(fraction)

    def erase(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
        self._width = 0

    def _draw(self, fraction: float | None) -> None:
        done = "working"
        if fraction is not None:
            done = f"[{'#' * int(fraction * self._CELLS):.<{self._CELLS}}] {fraction:4.0%}"
        text = f"{done}, {self._shown - self._began:.0f} s".ljust(self._width)
        print("\r" + text, end="", file=sys.stderr, flush=True)
        self._width = len(text)


def _board_word(board: Any) -> bytes:
    if isinstance(board, os.PathLike):
        return path_bytes(os.path.join(os.curdir, board))  # never a size
    if not isinstance(board, str):
        return b"x".join(b"%d" % whole("board", side) for side in (board if isinstance(board, tuple) else [board]))
    if ".." in board and os.sep not in board and not os.path.exists(board):
        raise ValueError(f"{board!r} is a range; give one size at a time, as in (3, n)")
    return os.fsencode(board)
