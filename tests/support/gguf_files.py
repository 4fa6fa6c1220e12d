"""Weights of the Llama shape as a GGUF file, for families that Ollama runs but cannot import."""

import json
from pathlib import Path


def write_gguf(folder, out, splitter, **more):
    """`splitter` is llama.cpp's name for the tokenizer's way with words. Weights take 8 bits."""
    import gguf
    from safetensors import safe_open
    from transformers import AutoTokenizer

    folder = Path(folder)
    config = json.loads((folder / "config.json").read_bytes())
    family, layers = config["model_type"], config["num_hidden_layers"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(out, family)
    shape = {
        "block_count": layers,
        "context_length": config["max_position_embeddings"],
        "embedding_length": config["hidden_size"],
        "feed_forward_length": config["intermediate_size"],
        "head_count": heads["q_proj"],
        "head_count_kv": heads["k_proj"],
        "rope_freq_base": config["rope_theta"],
        "rope_dimension_count": config["hidden_size"] // heads["q_proj"],
        "layer_norm_rms_eps": config["rms_norm_eps"],
        "file_type": gguf.LlamaFileType.MOSTLY_Q8_0,
    }
    for key, value in (shape | {key: config[name] for key, name in more.items()}).items():
        getattr(writer, f"add_{key}")(value)

    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokens, added = range(config["vocab_size"]), tokenizer.added_tokens_decoder
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.USER_DEFINED}
    merges = json.loads((folder / "tokenizer.json").read_bytes())["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(tokens)))
    writer.add_token_types(
        [kinds[added[n].special] if n in added else gguf.TokenType.NORMAL for n in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.chat_template)

    names, eight = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for path in sorted(folder.glob("*.safetensors")):
        with safe_open(path, "pt") as file:
            for name in file.keys():  # noqa: SIM118
                weight = file.get_tensor(name).float().numpy()
                if count := heads.get(name.split(".")[-2]):  # rotary pairs lie side by side there
                    halves = weight.reshape(count, 2, -1, weight.shape[1])
                    weight = halves.swapaxes(1, 2).reshape(weight.shape)
                theirs = names.get_name(name, try_suffixes=(".weight",))
                if weight.ndim == 1:
                    writer.add_tensor(theirs, weight)
                else:
                    writer.add_tensor(theirs, gguf.quants.quantize(weight, eight), raw_dtype=eight)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return out
