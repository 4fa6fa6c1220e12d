"""Stand-ins for the models, for unit tests. The tests marked `model` use real ones."""

import re
import zlib

import numpy as np
import pytest

from ssa_wargame.adjudicator import Adjudicator, Identity, ModelError, Settings, procedure
from ssa_wargame.adjudicator.reading.examples import Examples
from ssa_wargame.adjudicator.weighing.questions import LABELS
from ssa_wargame.envs import Side, load_engine, load_scenario
from ssa_wargame.exercise import Exercise
from ssa_wargame.exercise.turn.dry_run import opening_view

ORDERS = "wait optical radar evade accuse hold shadow close withdraw other unclear"
QUESTIONS = {  # how each question ends, its name, and its answers
    "Type?": ("clause", "action reason claim demand"),
    " order?": ("order", ORDERS),
    "jam the radar?": ("ecm", "no yes"),
    "is chosen?": ("sentinel", "1 2 3 4 5 6"),
    " effect?": ("effect", " ".join([*load_scenario().effects, "other"])),
    "or impossible?": ("act", "realistic impossible"),
    "say so?": ("support", "yes no"),
    "or same?": ("bearing", "easier harder same"),
    "same act?": ("likeness", "yes no"),
}


SAY = {"clause": 0, "order": 3, "effect": 3, "act": 3, "support": 3, "bearing": 3, "likeness": 3}


class StandInModel:
    """Has no opinion, except the `answers` that it is given for a question's name."""

    def __init__(self, digest="stand-in", prose="It might not go as planned.", **answers):
        self.identity = Identity(
            backend="stand-in", model=digest, digest=digest, host="this process", settings={}
        )
        self.answers, self.prose, self.prompts = answers, prose, []
        self.down = False

    def next_tokens(self, prompts):
        self._receive(prompts)
        return [self._answer(prompt.tail[-1].content) for prompt in prompts]

    def write(self, prompt, max_tokens):
        self._receive([prompt])
        return self.prose

    def _receive(self, prompts):
        self.prompts += prompts
        if self.down:
            raise ModelError("The model is down.")

    def _answer(self, question):
        name, words = next(QUESTIONS[end] for end in QUESTIONS if question.endswith(end))
        if name in self.answers:
            return {self.answers[name]: 1.0}
        return dict.fromkeys(words.split(), 1 / len(words.split()))


class StandInEncoder:
    """Hashed words: texts are alike when they share words."""

    name = digest = "stand-in"

    def __init__(self):
        self.encoded = 0

    def encode(self, texts):
        self.encoded += len(texts)
        vectors = np.full((len(texts), 128), 1e-3, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w{3,}", text.lower()):
                vector[zlib.crc32(word.encode()) % 128] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def count_tokens(self, text):
        return len(text.split())


class StandInJudge:
    """Goes by the starts of words. A fact with "never" in it hinders.

    A longer result is more sweeping, and one about the umpire is none.
    """

    name = digest = "stand-in"

    def vote(self, question, first, second):
        one, other = (set(re.findall(r"\b([a-z]{4})", text.lower())) for text in (first, second))
        if question == "scope":
            share = min(max(len(second.split()) - 3, 0.01) / 12, 0.99)
            return {"slight": 1 - share, "void": float("umpi" in other), "sweeping": share}
        if question == "overturn":
            place = 2 if one ^ other == {"neve"} else 1
        elif question in ("support", "sequel"):
            place = 0 if other and other <= one else 2 if other - one == {"neve"} else 1
        elif question in ("bearing", "relevance"):
            place = 1 if not one & other else 2 if "neve" in one else 0
        else:
            place = 0 if len(one & other) > 0.7 * len(one | other) else 1
        return {label: 0.98 if n == place else 0.01 for n, label in enumerate(LABELS[question])}


def stand_in_adjudicator(scenario, model, settings, reviewer=None, say=SAY):
    """`say` is the model's weight on each question. By default it is asked nearly everything."""
    made = Adjudicator(scenario, model, StandInEncoder(), settings, reviewer, StandInJudge())
    return made.weighted({question: {"model": weight} for question, weight in say.items()})


@pytest.fixture(autouse=True)
def no_real_model_by_accident(request, monkeypatch):
    if not request.node.get_closest_marker("model"):
        monkeypatch.setattr(Adjudicator, "open", lambda *_: pytest.fail("A model was asked for."))


@pytest.fixture(scope="session")
def fitted_examples():
    return Examples(StandInEncoder(), load_scenario())


@pytest.fixture
def model():
    return StandInModel()


@pytest.fixture
def adjudicator_with(fitted_examples, monkeypatch, model):
    """Makes adjudicators on stand-ins. They share one fit of the examples, which is slow."""
    monkeypatch.setattr(procedure, "Examples", lambda *_: fitted_examples)

    def make(backend=model, scenario="capstone", reviewer=None, say=SAY, **settings):
        scenario = load_scenario(scenario)
        return stand_in_adjudicator(scenario, backend, Settings(**settings), reviewer, say)

    return make


@pytest.fixture
def adjudicator(adjudicator_with):
    return adjudicator_with()


@pytest.fixture
def stand_in_opens(adjudicator_with, monkeypatch, model):
    """Whatever opens an adjudicator gets the stand-ins."""

    def open_(cls, scenario, settings=None, announce=print):
        return adjudicator_with(
            model, scenario, **dict(settings or Settings()) | {"reviewer": None}
        )

    monkeypatch.setattr(Adjudicator, "open", classmethod(open_))


@pytest.fixture
def blue_view():
    return opening_view(load_scenario(), Side.BLUE)


@pytest.fixture
def red_view():
    return opening_view(load_scenario(), Side.RED)


@pytest.fixture
def view_after():
    """The mover's view after these moves and chance outcomes, with SENTINEL-1 as the target."""

    def view(*moves):
        engine = load_engine()
        state = engine.apply(engine.opening(), 0)
        for move in moves:
            state = engine.apply(state, move)
        return engine.view(state, state.mover)

    return view


@pytest.fixture
def exercise_with(tmp_path, stand_in_opens):
    started = []

    def start(umpire=False, seed=7, name="game.jsonl", scenario="capstone"):
        seats = dict.fromkeys(Side, "human")
        started.append(
            Exercise.start(tmp_path / name, load_scenario(scenario), seats, umpire, seed)
        )
        return started[-1]

    yield start
    for exercise in started:
        exercise.close()
