"""What an author is shown of a matrix scenario: its facts, and those that may not serve."""

from ..core.facts import EVERYONE
from .game import Matrix
from .prose import LEANS_BACK, MAX_WORDS


def fact_groups(game: Matrix) -> dict[str, list[str]]:
    """The facts' texts, by who knows them and from when."""
    everyone = [
        fact.text if fact.author is None else f"{game.label(game.sides[fact.author])}: {fact.text}"
        for fact in (*game.prose_facts(None), *game.board_facts(game.opening().board))
    ]
    groups = {
        "Known to all": everyone + [f.text for f in game.facts.values() if f.known_to in EVERYONE]
    }
    for side in game.sides:
        listed = (fact for fact in game.facts.values() if fact.known_to == side.key)
        texts = [*(fact.text for fact in game.prose_facts(side)), *(fact.text for fact in listed)]
        groups[f"Known to {game.label(side)} alone"] = texts
    for turn, injects in sorted(game.injects.items()):
        for inject in injects:
            title = f"From turn {turn}, to {inject.to or 'all'}"
            groups.setdefault(title, []).extend(fact.text for fact in game.inject_facts(inject))
    return {title: texts for title, texts in groups.items() if texts}


def warnings(game: Matrix) -> list[str]:
    found = ["The prose gives no facts. Write it in English sentences."] * (
        not game.prose_facts(None)
    )
    for texts in fact_groups(game).values():
        for text in texts:
            if len(text.split()) > MAX_WORDS:
                found.append(f'"{text:.50}..." is too long for a reason to rest on. Split it.')
            elif LEANS_BACK.match(text):
                found.append(f'"{text:.50}..." does not say who or what it is about. Name them.')
    return found
