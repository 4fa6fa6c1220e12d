"""`ssa-wargame serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ...envs.files import home
from .options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings


def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Where the class is kept.", show_default="class, in the home folder"),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8642,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let the network reach it, and not just this machine.")
    ] = False,
    cert: Annotated[
        Path | None, typer.Option(help="Speak HTTPS, with this certificate chain in PEM form.")
    ] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's private key.")] = None,
    public_url: Annotated[
        str | None, typer.Option(help="The address for links: a name, or a proxy's.", metavar="URL")
    ] = None,
    scenario: Annotated[
        list[str] | None, typer.Option(help="Also offer this scenario file. May be repeated.")
    ] = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(help="Also offer this policy file or module:factory. May be repeated."),
    ] = None,
    staff: Annotated[
        list[str] | None, typer.Option(help="Also offer this staff's framework. May be repeated.")
    ] = None,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Load no model: the umpire rules by hand.")
    ] = False,
    backend: BackendOption = None,
    model: ModelOption = None,
    host: HostOption = None,
    settings: SettingsOption = None,
) -> None:
    """Run a class in the browser. Serving the same folder again resumes it."""
    from ...agents.policies.loading import usual_player
    from ...envs.core import load_scenario
    from ...exercise.classroom import Classroom, Forces, Models
    from ...exercise.staff.words import check_models
    from ..terminal.keyboard import say
    from ..web.addresses import public_address
    from ..web.listening import allow_open_files, listen, run, tls_context
    from ..web.site import site

    tls, public = tls_context(cert, key), public_address(public_url) if public_url else None
    allow_open_files()
    models = Models(chosen_settings(settings, backend, model, host), not no_model, say)
    usual = usual_player(load_scenario())
    forces = Forces(scenario or (), agent or (), usual, not models.off, staff or ())
    for framework in () if models.off else forces.frameworks.values():
        check_models(framework, models.settings.staff_models)
    bound, own = listen(port, lan, secure=tls is not None)
    addresses = [public] if public else own
    with bound:
        folder = (folder or home() / "class").expanduser().resolve()
        room = Classroom(folder, forces, models, own_process=True)
        try:
            app = site(room, addresses, public.url if public else "")
            say(f"The class is kept in {room.folder}. It has {len(room.games)} game(s).")
            say(*(f"Left out: {problem}" for problem in room.unreadable), style="yellow")
            # Not through the console, which would break a long link across lines.
            typer.echo(f"Instructor: {addresses[0].url}/go/{room.links.staff('instructor')}")
            typer.echo(f"Umpire:     {addresses[0].url}/go/{room.links.staff('umpire')}")
            if addresses[1:]:
                say("This machine has several addresses. Choose the students' on your page:")
                say(*(f"  {address.url}  {address.about}" for address in addresses))
            if public:
                say(f"It listens at {', '.join(address.url for address in own)}.")
            elif not lan:
                say("Only this machine can reach it. For a classroom, add --lan.")
            if lan and not tls:
                say("Links cross the network unencrypted. For HTTPS, add --cert and --key.")
            if models.off:
                say(f"{models.detail}\nThe umpire rules on words by hand.", style="yellow")
            say("Ctrl-C stops it. Every move is saved as it is made.")
            models.warm_up(next(iter(forces.scenarios.values())))
            run(app, bound, tls)
        finally:
            room.close()
    if len(models.queue):
        os._exit(0)  # all is saved, and torch aborts if Python winds down while it is at work
