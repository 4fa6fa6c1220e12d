"""What the judge is asked. Importing this loads no model."""

from typing import Literal, Protocol

Asked = Literal["support", "bearing", "likeness"]

# In the order of an entailment model's own labels: entailed, neutral, contradicted.
LABELS: dict[Asked, tuple[str, str, str]] = {
    "support": ("stated", "unproven", "untrue"),  # a fact, then a reason
    "bearing": ("helps", "none", "hinders"),  # a fact, then an act
    "likeness": ("same", "other", "opposite"),  # a precedent's act, then a move's
}


class Judge(Protocol):
    name: str
    digest: str

    def vote(self, question: Asked, first: str, second: str) -> dict[str, float]:
        """The probability of each of the question's labels."""
