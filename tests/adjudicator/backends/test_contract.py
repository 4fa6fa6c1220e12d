"""One contract for the three kinds of back end, on real models of two families."""

import hashlib
import json
import re

import httpx
import pytest
from servers import GRANITE, SMALL_MODEL, downloaded, llama_cpp

from ssa_wargame.adjudicator import ModelError, ModelSettings
from ssa_wargame.adjudicator.backends import Message, Prompt, open_backend
from ssa_wargame.adjudicator.voting.prompts import Prompts
from ssa_wargame.envs import load_scenario

pytestmark = pytest.mark.model

PREFIX = (
    Message("system", "Answer with one word."),
    Message("user", "The capital of Spain?"),
    Message("assistant", "Madrid"),
    Message("user", "The capital of Japan?"),
    Message("assistant", "Tokyo"),
)


def asking(text):
    return Prompt(PREFIX, (Message("user", text),))


FRANCE, ITALY = asking("The capital of France?"), asking("The capital of Italy?")


def game_prompts(text):
    fields = {"fact": "We hold a contract with a tracking company.", "text": text}
    return [Prompts(load_scenario()).build("support", fields, None)]


def top(tokens):
    return max(tokens, key=tokens.get)


def embedded(folder, **settings):
    return open_backend(ModelSettings(backend="embedded", name=folder, **settings))


def on_ollama(request, family):
    ollama = request.getfixturevalue("real_ollama")
    tag = request.getfixturevalue("granite_tag") if family == GRANITE else ollama.tag
    return open_backend(ModelSettings(backend="ollama", host=ollama.host, name=tag))


@pytest.fixture(scope="module", params=["embedded", "ollama", "ollama-granite", "openai"])
def backend(request):
    if request.param == "embedded":
        return embedded(request.getfixturevalue("small_model"))
    if request.param.startswith("ollama"):
        return on_ollama(request, GRANITE if "granite" in request.param else SMALL_MODEL)
    return open_backend(
        ModelSettings(backend="openai", host=request.getfixturevalue("real_llama_cpp"))
    )


def test_it_gives_the_probabilities_of_next_tokens(backend):
    france, italy = backend.next_tokens([FRANCE, ITALY])
    assert "Paris".startswith(top(france))
    assert "Rome".startswith(top(italy))
    assert 15 <= len(france) <= 20
    assert 0.5 < sum(france.values()) <= 1.001


def test_it_writes_the_same_each_time_and_stops_at_the_limit(backend):
    story = Prompt((), (Message("user", "Tell a long story."),))
    first = backend.write(story, 12)
    assert 3 <= len(first.split()) <= 12
    assert backend.write(FRANCE, 5).startswith("Paris")
    assert backend.write(story, 12) == first
    assert backend.identity.settings["temperature"] == 0


def test_a_fact_after_the_prefix_reaches_the_model(backend):
    """The small model cannot use a fact, but its chances move with one, and only then."""

    def told(city):
        fact = (Message("user", f"The capital of Zembla is {city}."), Message("assistant", "OK"))
        return backend.next_tokens(
            [Prompt(PREFIX, (*fact, *asking("The capital of Zembla?").tail))]
        )

    (london,), (again,), (paris,) = told("London"), told("London"), told("Paris")
    noise, moved = (sum(abs(p - x.get(t, 0)) for t, p in london.items()) for x in (again, paris))
    assert moved > noise + 0.02


@pytest.mark.parametrize("messages", [1, 100])
def test_a_prompt_too_long_is_refused_and_not_cut(backend, messages):
    chatter = (Message("user", "word " * (5000 // messages)), Message("assistant", "ok")) * messages
    with pytest.raises(ModelError, match="context"):
        backend.next_tokens([Prompt(PREFIX, (*chatter, *FRANCE.tail))])
    assert "Paris".startswith(top(backend.next_tokens([FRANCE])[0]))


def test_it_says_what_it_is_and_where_text_goes(backend):
    assert len(backend.identity.digest) >= 64
    assert backend.identity.host.startswith(("this process", "http://127.0.0.1:"))


def test_ollama_keeps_the_model_loaded_with_our_context(real_ollama):
    settings = ModelSettings(backend="ollama", host=real_ollama.host, name=real_ollama.tag)
    backend = open_backend(settings)
    backend.next_tokens([FRANCE])
    loaded = httpx.get(f"http://{real_ollama.host}/api/ps", trust_env=False).json()["models"]
    assert (backend.identity.digest, 4096) in [(m["digest"], m["context_length"]) for m in loaded]


@pytest.mark.parametrize("family", [SMALL_MODEL, GRANITE])
def test_ollama_sees_what_the_publishers_template_gives(request, family):
    from transformers import AutoTokenizer

    from ssa_wargame.adjudicator.backends.embedded import undated

    backend, tokenizer = (
        on_ollama(request, family),
        AutoTokenizer.from_pretrained(downloaded(family)),
    )
    for prompt in (FRANCE, *game_prompts("One.")):
        asked = {"model": backend.identity.model, "messages": prompt.messages, "stream": False}
        asked |= {"_debug_render_only": True, "options": backend.identity.settings}
        shown = backend._server.chat(asked)["_debug_info"]["rendered_template"]
        assert shown == tokenizer.apply_chat_template(
            prompt.messages,
            tokenize=False,
            add_generation_prompt=True,
            chat_template=undated(tokenizer.chat_template),
        )


@pytest.mark.parametrize("family", [SMALL_MODEL, GRANITE])
def test_ollama_reads_the_games_prefix_once(request, real_ollama, family):
    backend = on_ollama(request, family)
    backend.next_tokens(game_prompts("We have a radar."))
    start = real_ollama.log.stat().st_size
    backend.next_tokens(game_prompts("An ally will lend us a telescope."))
    log = real_ollama.log.read_bytes()[start:].decode(errors="replace")
    ((tokens, reused),) = re.findall(r"loading cache slot.* prompt=(\d+) used=(\d+)", log)
    assert int(reused) > 100 and int(tokens) - int(reused) < 30


def test_llama_cpp_is_the_same_model_with_another_context(real_ollama, real_llama_cpp, tmp_path):
    def identity(host):
        return open_backend(ModelSettings(backend="openai", host=host)).identity

    (entry,) = httpx.get(f"http://{real_llama_cpp}/v1/models", trust_env=False).json()["data"]
    listing = json.dumps([entry["id"], entry.get("root"), entry["meta"]], sort_keys=True)
    released = f"listing:{hashlib.sha256(listing.encode()).hexdigest()}"
    with llama_cpp(real_ollama.gguf, tmp_path / "log", context=3000) as host:
        restarted = identity(host)
    assert restarted.digest == identity(real_llama_cpp).digest
    assert restarted.had(released)


@pytest.mark.parametrize("number_format", ["bfloat16", "float32"])
def test_the_embedded_shortcuts_agree_with_a_plain_forward_pass(small_model, number_format):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(small_model)
    plain = AutoModelForCausalLM.from_pretrained(small_model, dtype=torch.float32)
    long = asking("Think of lakes and hills. " * 60 + "The capital of Norway?")
    other = Prompt((Message("user", "Be brief."), Message("assistant", "OK")), ITALY.tail)
    prompts = [FRANCE, ITALY, other, FRANCE, long, asking("Two and two?"), other]
    answers = embedded(small_model, number_format=number_format).next_tokens(prompts)
    for prompt, tokens in zip(prompts, answers, strict=True):
        ids = tokenizer.apply_chat_template(
            prompt.messages, add_generation_prompt=True, return_tensors="pt"
        )
        with torch.inference_mode():
            chances = plain(**ids).logits[0, -1].softmax(-1)
        best = tokenizer.decode([chances.argmax()])
        assert tokens[best] == pytest.approx(float(chances.max()), abs=0.06)


def test_an_embedded_answer_does_not_depend_on_earlier_ones(small_model):
    backend = embedded(small_model)
    first = backend.next_tokens([FRANCE])
    backend.write(ITALY, 8)
    backend.next_tokens([Prompt((), ITALY.tail)])
    assert backend.next_tokens([FRANCE]) == first


def test_a_slow_embedded_model_times_out(small_model):
    with pytest.raises(ModelError, match="did not answer"):
        embedded(small_model, timeout_seconds=1e-6).next_tokens([FRANCE])
