"""Finding a model on disk, or fetching it from the Hugging Face hub."""

import hashlib
import shutil
from fnmatch import fnmatch
from pathlib import Path

import httpx
from filelock import FileLock
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from ...envs.files import home
from .interface import Announce, ModelError

FILES = ("*config.json", "tokenizer*", "special_tokens_map.json", "chat_template.jinja", "vocab.*",
         "merges.txt", "model*.safetensors", "model.safetensors.index.json")  # fmt: skip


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
        needed = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
        cached = [try_to_load_from_cache(name, file) for file in needed]
    except ValueError as error:
        raise ModelError(str(error)) from None
    return Path(str(cached[0])).parent if all(isinstance(c, str) for c in cached) else None


def fetch_model(name: str, announce: Announce) -> Path:
    """The folder of a model, downloaded first if need be."""
    if found := find_model(name):
        return found
    folder = _own_folder(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            try:
                _download(name, folder, announce)
            except (OSError, httpx.HTTPError) as error:
                raise ModelError(
                    f"Could not download {name}: {str(error).strip().splitlines()[:1]}. Try again "
                    "to resume, or name a folder that holds the model."
                ) from None
    return folder


def _download(name: str, folder: Path, announce: Announce) -> None:
    import huggingface_hub as hub

    listing = hub.model_info(name, files_metadata=True)
    files = [
        file
        for file in listing.siblings or []
        if "/" not in file.rfilename and any(fnmatch(file.rfilename, p) for p in FILES)
    ]
    urls = {f.rfilename: hub.hf_hub_url(name, f.rfilename, revision=listing.sha) for f in files}
    sizes = {file: hub.get_hf_file_metadata(url) for file, url in urls.items()}
    total = sum(metadata.size or 0 for metadata in sizes.values())
    draft = Path(f"{folder}.partial") / str(listing.sha)
    draft.mkdir(parents=True, exist_ok=True)
    have = sum(path.stat().st_size for path in draft.iterdir())
    announce(
        f"{'Resuming the download of' if have else 'Downloading'} {name} ({total / 1e9:.2f} GB) "
        f"from Hugging Face to {folder}. No game text is sent. If stopped, it resumes."
    )
    if shutil.disk_usage(draft).free < total - have:
        raise ModelError(f"{folder.parent} lacks the {total / 1e9:.1f} GB that {name} needs.")
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        task = progress.add_task("Downloading", total=total, completed=have)
        for file, url in urls.items():
            path, metadata = draft / file, sizes[file]
            # The hub's own client starts again from nothing in each new process.
            with path.open("ab") as out:
                if out.tell() != metadata.size:
                    headers = hub.utils.build_hf_headers() | {"Range": f"bytes={out.tell()}-"}
                    with httpx.stream(
                        "GET", url, headers=headers, follow_redirects=True, timeout=120
                    ) as response:
                        response.raise_for_status()
                        if response.status_code != httpx.codes.PARTIAL_CONTENT:
                            progress.advance(task, -out.tell())
                            out.truncate(0)
                        for chunk in response.iter_bytes():
                            progress.advance(task, out.write(chunk))
            if len(metadata.etag or "") == 64 and _sha256(path) != metadata.etag:
                path.unlink()
                raise ModelError(f"{file} of {name} arrived damaged. Try again.")
    draft.rename(folder)
    shutil.rmtree(draft.parent)


def weights_digest(folder: Path) -> str:
    """The SHA-256 of the weights: of the one file, or of the shards' own hashes."""
    hashes = [_sha256(path) for path in sorted(folder.glob("*.safetensors"))]
    if not hashes:
        raise ModelError(f"{folder} holds no .safetensors weights.")
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
