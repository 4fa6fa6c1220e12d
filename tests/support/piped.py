"""A command with piped input, which must succeed. Its output comes back as one line."""

from typer.testing import CliRunner

from ssa_wargame.app.cli import app


def run(*arguments, lines=()):
    text = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False)
    assert result.exit_code == 0
    return " ".join(result.output.replace("│", " ").split())
