"""Other families' layers, as tiny models with random weights, against a plain forward pass."""

import pytest
import tokenizers
import torch
import transformers

from ssa_wargame.adjudicator import ModelError, ModelSettings
from ssa_wargame.adjudicator.backends import Message, Prompt, embedded
from ssa_wargame.adjudicator.backends.readers import TreeReader

pytestmark = pytest.mark.slow

SHAPE = {"vocab_size": 40, "hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
SHAPE |= {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.3}
FAMILIES = {
    "llama": {},
    "granite": {},
    "mistral": {"sliding_window": 8},
    "gemma3_text": {
        "head_dim": 8,
        "sliding_window": 8,
        "layer_types": ["sliding_attention", "full_attention"],
    },
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "qwen3_5_text": {"head_dim": 8, "layer_types": ["linear_attention", "full_attention"]},
    "granitemoehybrid": {
        "layer_types": ["mamba", "attention"],
        "mamba_n_heads": 4,
        "mamba_d_state": 8,
        "mamba_chunk_size": 16,
        "num_local_experts": 0,
    },
    "bloom": {},
}
WORDS = ["?", "user", "assistant", "2025", *(f"w{n}" for n in range(36))]
TEMPLATE = (
    "{{ strftime_now('%Y') }} {% for m in messages %}{{ m.role }} {{ m.content }} {% endfor %}"
    "assistant"
)


def words(count, step):
    return " ".join(f"w{n * step % 36}" for n in range(count))


def asking(count, step):
    return Prompt((Message("user", words(230, 5)),), (Message("user", words(count, step)),))


def tiny(family, folder):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SHAPE | FAMILIES[family])
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    split = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({w: n for n, w in enumerate(WORDS)}, "?")
    )
    split.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=split, chat_template=TEMPLATE)
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    return model, tokenizer


def opened(folder, announce=print, **settings):
    return embedded.EmbeddedBackend(ModelSettings(name=str(folder), **settings), announce)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_cache_changes_no_answer(family, tmp_path, monkeypatch):
    model, tokenizer = tiny(family, tmp_path)
    # In float32, so that rounding can hide nothing.
    monkeypatch.setattr(embedded, "load_pretrained", lambda *_, **__: (tokenizer, model))
    backend = opened(tmp_path, device="cpu")
    prompts = [asking(3, 7), asking(12, 7), asking(200, 11), asking(1, 1), asking(3, 7)]
    for prompt, chances in zip(prompts, backend.next_tokens(prompts), strict=True):
        with torch.inference_mode():
            plain = model(torch.tensor([backend._tokens(prompt)])).logits[0, -1].softmax(-1)
        assert chances == pytest.approx(
            {w: float(plain[WORDS.index(w)]) for w in chances}, abs=1e-3
        )
    tokens, written = backend._tokens(prompts[0]), backend.write(prompts[0], 10).split()
    for word in written:
        with torch.inference_mode():
            tokens.append(int(model(torch.tensor([tokens])).logits[0, -1].argmax()))
        assert WORDS[tokens[-1]] == word
    assert isinstance(backend._reader_of(()), TreeReader) == (family in ("llama", "granite"))


@pytest.mark.parametrize("family", ["gemma3_text", "lfm2"])
def test_a_folder_of_another_family_loads_and_tells_a_fixed_date(family, tmp_path):
    tiny(family, tmp_path)
    backend = opened(tmp_path)
    assert WORDS[backend._tokens(asking(1, 1))[0]] == "2025"
    first, _, again = backend.next_tokens([asking(3, 7), asking(9, 5), asking(3, 7)])
    assert first == again and len(first) == 20


@pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a GPU that fails")
def test_a_gpu_that_fails_gives_way_to_the_cpu_unless_it_was_asked_for(tmp_path, monkeypatch):
    tiny("llama", tmp_path)
    monkeypatch.setattr(embedded, "accelerator", lambda: "cuda")
    said = []
    backend = opened(tmp_path, said.append)
    assert said[0].endswith("Using the CPU.") and "device" not in backend.identity.settings
    assert backend.next_tokens([asking(3, 7)])[0]
    with pytest.raises(ModelError, match="cannot run on cuda"):
        opened(tmp_path, device="cuda")


def test_every_input_goes_to_the_models_device(tmp_path, monkeypatch):
    """torch's `meta` device stands in for a GPU."""
    tiny("llama", tmp_path)
    backend, devices = opened(tmp_path, device="cpu"), set()

    def model(ids, cache, **options):
        devices.update(t.device.type for t in (ids, *options.values()) if torch.is_tensor(t))
        return transformers.modeling_outputs.CausalLMOutput(logits=torch.zeros(1, 1, 40))

    backend._model, backend._device = model, "meta"
    backend.next_tokens([asking(3, 7)])
    assert devices == {"meta"}
