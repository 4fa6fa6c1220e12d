"""The prompt of a model that plays a party."""

from functools import cache

from ...envs.files import CONFIGS, Section, read_yaml, validate
from ...envs.matrix.game import Matrix
from ..backends import Message
from ..voting.prompts import Prompts, Template

QUESTION = "action"
BACKGROUND = 5000  # characters, which leave room in the usual context of 4,096 tokens


class PlayerPrompt(Section):
    version: int
    briefing: str
    situation: str
    context: str
    ask: str
    examples: tuple[dict[str, str], ...]
    means: tuple[str, ...]
    secret_means: str


@cache
def player_prompt() -> PlayerPrompt:
    path = CONFIGS / "prompts" / "matrix" / "player.yaml"
    return validate(PlayerPrompt, read_yaml(path), path)


def add_players_prompt(prompts: Prompts, game: Matrix) -> None:
    file = player_prompt()
    questions = prompts.file.questions | {QUESTION: Template(ask=file.ask)}
    prompts.file = prompts.file.model_copy(update={"questions": questions})
    prefix = [*prompts.told(file.briefing)]
    for example in file.examples:
        prefix.append(Message("user", file.ask.format(news="", **example)))
        prefix.append(Message("assistant", example["answer"]))
    situation = file.situation.format(background=game.public_prose()[:BACKGROUND])
    prompts.prefix = (*prefix, *prompts.told(situation))
