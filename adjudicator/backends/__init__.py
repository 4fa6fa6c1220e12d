"""Language-model back ends, chosen by name."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from ..settings import EMBEDDED_MODEL, OLLAMA_MODEL, ModelSettings
from .interface import Announce, Backend, Identity, Message, ModelError, Prompt

__all__ = [
    "Backend",
    "Identity",
    "Message",
    "ModelError",
    "Prompt",
    "choose_backend",
    "open_backend",
    "register_backend",
]

Factory = Callable[[ModelSettings, Announce], Backend]

_FACTORIES: dict[str, Factory | str] = {
    "embedded": f"{__name__}.embedded:EmbeddedBackend",
    "ollama": f"{__name__}.ollama:OllamaBackend",
    "openai": f"{__name__}.openai:OpenAIBackend",
}


def register_backend(name: str, factory: Factory) -> None:
    """Make `backend: <name>` available. Settings can also name `module:factory` directly."""
    _FACTORIES[name] = factory


def choose_backend(settings: ModelSettings) -> tuple[ModelSettings, str]:
    """Settle `auto`: Ollama if it answers and has the model, else the embedded one; and why."""
    if settings.backend != "auto":
        return settings, ""
    from .ollama import OllamaServer

    name, backend, why = settings.name, "embedded", ""
    if not (name and Path(name).expanduser().is_dir()):
        try:
            OllamaServer(settings).digest(name or OLLAMA_MODEL)
            backend = "ollama"
        except ModelError as error:
            # Someone who named a host or an Ollama tag wants that, and not a 3 GB download.
            if settings.host or (name and (":" in name or "/" not in name)):
                raise
            why = str(error)
    name = name or (OLLAMA_MODEL if backend == "ollama" else EMBEDDED_MODEL)
    return settings.model_copy(update={"backend": backend, "name": name}), why


def open_backend(settings: ModelSettings, announce: Announce = print) -> Backend:
    """Connect to, or load, the model that the settings describe, and say which it is."""
    settings, why = choose_backend(settings)
    if why:
        announce(f"Using the embedded model. {why}")
    factory = _FACTORIES.get(settings.backend, settings.backend)
    if isinstance(factory, str):
        if ":" not in factory:
            known = ", ".join(["auto", *_FACTORIES])
            raise ModelError(f"No back end is called {factory!r}. Use {known} or module:factory.")
        try:
            factory = resolve_name(factory)
        except (ImportError, AttributeError, ValueError) as error:
            raise ModelError(f"Could not load {settings.backend}: {error}.") from None
    assert callable(factory)
    backend = factory(settings, announce)
    announce(f"Adjudicator: {backend.identity}.")
    return backend
