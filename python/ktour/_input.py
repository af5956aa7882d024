"""A path or an array, as an input of the library."""
from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Union

import numpy as np

from . import _core, _parquet
from ._call import Call
from ._options import Board, Path, path_bytes, whole_or_none

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Source = Union[Path, "ArrayLike"]

_OFF_EVERY_BOARD = 2**32 - 1


def input_of(call: Call, tours: Source, board: Board) -> _core.Input:
    if isinstance(tours, (str, os.PathLike)) and _parquet.is_parquet(tours):
        files = _parquet.Files(tours)
        return core_input(call, squares_of(files.whole()), call.board(board) or files.question)
    question = call.board(board)
    if isinstance(tours, (str, os.PathLike)):
        return core_input(call, path_bytes(tours), question)
    return core_input(call, squares_of(tours), question or getattr(tours, "_question", None))


def core_input(call: Call, source: bytes | NDArray[Any], question: _core.Question | None) -> _core.Input:
    options = call.options
    return _core.Input(source, question, call.words, options.get("from_"),
                       whole_or_none("base", options.get("base"), 0, 1), not options.get("no_manifest"))


def squares_of(tours: Any) -> NDArray[Any]:
    """Tours by steps, of one of the library's two types. An array that is such already is not copied."""
    is_ragged = isinstance(tours, (list, tuple)) and len({np.shape(tour) for tour in tours}) > 1
    array = np.asarray(None if is_ragged else tours)
    if array.dtype.kind not in "iu":
        raise TypeError("tours are an array of integers, or a path; verify_batch() takes texts, names of squares and "
                        "lists of different lengths")
    if array.ndim not in (1, 2):
        raise ValueError(f"an array is one tour, or tours by steps, and cannot have the shape {array.shape}")
    if array.dtype not in (np.uint8, np.uint32):
        squares = array.astype(np.uint32)
        squares[(array < 0) | (squares != array)] = _OFF_EVERY_BOARD
        array = squares
    return np.require(np.atleast_2d(array), requirements=["C", "A"])
