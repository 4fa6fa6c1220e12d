"""The options that choose a model, shared by every command that asks one."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ...adjudicator import Settings

PANEL = "Model"
BackendOption = Annotated[
    str | None,
    typer.Option(
        "--backend",
        help="auto (Ollama if it has the model, else embedded), ollama, embedded or openai.",
        rich_help_panel=PANEL,
    ),
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", help="An Ollama tag, a hub name or a folder.", rich_help_panel=PANEL),
]
HostOption = Annotated[
    str | None,
    typer.Option("--host", help="The model server. Game text goes there.", rich_help_panel=PANEL),
]
SettingsOption = Annotated[
    str | None,
    typer.Option("--settings", help="An adjudicator settings file.", rich_help_panel=PANEL),
]


def chosen_settings(
    file: str | None, backend: str | None = None, model: str | None = None, host: str | None = None
) -> "Settings":
    from ...adjudicator import load_settings

    return load_settings(file).with_model(backend=backend, name=model, host=host)
