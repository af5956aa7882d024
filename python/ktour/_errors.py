"""The library's errors, as Python has them."""


class AnswerIsNo(ValueError):
    """There are too few tours to sample or to make a puzzle of, or the two counts of `check=True` differ."""


# By ktour::Error::Kind.
_EXCEPTIONS = (AnswerIsNo, ValueError, OSError, TimeoutError, InterruptedError, BrokenPipeError)


def exception_for(kind: int, message: str) -> Exception:
    """What _core raises for a ktour::Error."""
    return _EXCEPTIONS[kind](message)
