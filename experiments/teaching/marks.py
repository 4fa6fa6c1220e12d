"""What a workbook's check says about an answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from traceback import extract_tb
from typing import Any, Literal, ParamSpec

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True, repr=False)
class Mark:
    """It is true if the answer is right."""

    verdict: Literal["Right", "Wrong", "Not attempted"]
    reason: str

    def __bool__(self) -> bool:
        return self.verdict == "Right"

    def __repr__(self) -> str:
        return f"{self.verdict}. {self.reason}"


class WrongError(Exception):
    """Ends a check, with what is wrong."""


def marking(check: Callable[Arguments, str]) -> Callable[Arguments, Mark]:
    """A check returns its praise or raises WrongError. This turns either into a Mark."""

    @wraps(check)
    def marked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Mark:
        try:
            return Mark("Right", check(*arguments, **options))
        except NotImplementedError:
            return Mark("Not attempted", "Write your answer above, and run both cells again.")
        except WrongError as error:
            return Mark("Wrong", str(error))

    return marked


def call(answer: Callable[..., Any], *arguments: Any) -> Any:
    """Run a student's function. An error in it is a wrong answer, and says where it was raised."""
    try:
        return answer(*arguments)
    except NotImplementedError:
        raise
    except Exception as error:
        frames = extract_tb(error.__traceback__)[1:]
        own = [frame for frame in frames if frame.filename == frames[0].filename]
        where = f" in {own[-1].name}, at `{own[-1].line}`" if own else ""
        raise WrongError(f"Your code raised {type(error).__name__}{where}: {error}") from None
