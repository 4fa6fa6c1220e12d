"""What the judge is asked. Importing this loads no model."""

from typing import Literal, Protocol

Asked = Literal["support", "bearing", "likeness", "scope", "relevance", "overturn", "sequel"]

# In the order of an entailment model's own labels: entailed, neutral, contradicted.
LABELS: dict[Asked, tuple[str, str, str]] = {
    "support": ("stated", "unproven", "untrue"),  # a fact, then a reason
    "bearing": ("helps", "none", "hinders"),  # a fact, then an act
    "likeness": ("same", "other", "opposite"),  # a precedent's act, then a move's
    # In matrix games
    "scope": ("slight", "void", "sweeping"),  # a fixed sentence, then a result
    "relevance": ("helps", "none", "hinders"),  # a fact, then an action with its result
    "overturn": ("same", "beside", "against"),  # a result, then a fact or another result
    "sequel": ("stated", "unproven", "untrue"),  # a result, then a reason that may rest on it
}
IN_MATRIX: tuple[Asked, ...] = ("scope", "relevance", "overturn", "sequel")
IN_CATALOGUE = tuple(question for question in LABELS if question not in IN_MATRIX)


class Judge(Protocol):
    name: str
    digest: str

    def vote(self, question: Asked, first: str, second: str) -> dict[str, float]:
        """The probability of each of the question's labels."""
