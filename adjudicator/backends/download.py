"""Finding a model on disk, or fetching it from the Hugging Face hub."""

import errno
import hashlib
import json
import os
import shutil
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock

from ...envs.core.saving import move
from ...envs.files import home
from .interface import Announce, ModelError

INDEX = "model.safetensors.index.json"
FILES = ("*config.json", "tokenizer*", "special_tokens_map.json", "added_tokens.json", "vocab.*",
         "chat_template.jinja", "merges.txt", "model*.safetensors", INDEX)  # fmt: skip
LISTING_SECONDS = 15  # a firewall may drop the request without a word


def _own_folder(name: str) -> Path:
    return home() / "models" / name.replace("/", "--")


def find_model(name: str) -> Path | None:
    """The folder of a model that is already here. This never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if name.count("/") != 1 or name.startswith((".", "/", "~")) or "\\" in name or ":" in name:
        raise ModelError(f"{name} is neither a folder nor a hub name such as `publisher/model`.")
    if _own_folder(name).is_dir():
        return _own_folder(name)
    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise ModelError(str(error)) from None
    return Path(config).parent if isinstance(config, str) and _whole(Path(config).parent) else None


def _whole(folder: Path) -> bool:
    """Another program may have fetched only some of a model's files into the hub's cache."""
    weights = {"model.safetensors"}
    with suppress(OSError, ValueError, LookupError):
        weights = set(json.loads((folder / INDEX).read_bytes())["weight_map"].values())
    needed = {"tokenizer.json", "tokenizer_config.json", *weights}
    return all((folder / name).is_file() for name in needed)


def fetch_model(name: str, announce: Announce, token_env: str | None = None) -> Path:
    """The folder of a model, downloaded first if need be. No token is sent unless it is named."""
    if found := find_model(name):
        return found
    if token_env and not os.environ.get(token_env):
        raise ModelError(f"hub_token_env names {token_env}, which is not set.")
    from huggingface_hub import constants

    folder, telemetry = _own_folder(name), constants.HF_HUB_DISABLE_TELEMETRY
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _download(name, folder, os.environ[token_env] if token_env else False, announce)
    except ModelError:
        raise
    except Exception as error:  # the client's errors are those of whichever transport it uses
        raise ModelError(f"Could not download {name}. {_advice(error)}") from None
    finally:
        constants.HF_HUB_DISABLE_TELEMETRY = telemetry
    return folder


def _download(name: str, folder: Path, token: str | bool, announce: Announce) -> None:
    import huggingface_hub as hub

    api = hub.HfApi(token=token)
    revision = api.model_info(name, timeout=LISTING_SECONDS).sha
    files = [
        file
        for file in api.list_repo_tree(name, revision=revision)
        if isinstance(file, hub.RepoFile) and any(fnmatch(file.path, p) for p in FILES)
    ]
    if not any(file.path.endswith(".safetensors") for file in files):
        raise ModelError(f"{name} has no .safetensors weights. Serve it with Ollama instead.")
    draft = Path(f"{folder}.partial") / str(revision)
    draft.mkdir(parents=True, exist_ok=True)
    total = sum(file.size for file in files)
    announce(
        f"Downloading {name} ({total / 1e9:.2f} GB) from Hugging Face to {folder}. "
        "No game text is sent. If it is stopped, the files that are complete are kept."
    )
    for leftover in draft.rglob("*.incomplete"):  # of a process that was killed
        leftover.unlink()
    if shutil.disk_usage(draft).free < sum(f.size for f in files if not (draft / f.path).exists()):
        raise ModelError(f"{folder.parent} lacks the {total / 1e9:.1f} GB that {name} needs.")
    for file in files:
        path = Path(api.hf_hub_download(name, file.path, revision=revision, local_dir=draft))
        if path.stat().st_size != file.size or (file.lfs and _sha256(path) != file.lfs.sha256):
            path.unlink()
            raise ModelError(f"{file.path} of {name} arrived damaged. Try again.")
    move(draft, folder)
    shutil.rmtree(draft.parent, ignore_errors=True)


def _advice(error: BaseException) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return (
            f"Hugging Face answered {status}. Check the name. If the model needs a token, name the "
            "variable that holds it as `hub_token_env`, under `model` in the settings."
        )
    cause = f"{error}".strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"{cause}. Make room, or set SSA_WARGAME_HOME to another folder."
    return (
        f"Hugging Face cannot be reached ({cause}). The network is needed once: connect, and try "
        "again. Or copy the models from another machine, as docs/models.md shows."
    )


def weights_digest(folder: Path) -> str:
    """The SHA-256 of the weights: of the one file, or of the shards' own hashes."""
    hashes = [_sha256(path) for path in sorted(folder.glob("*.safetensors"))]
    if not hashes:
        raise ModelError(f"{folder} holds no .safetensors weights.")
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
