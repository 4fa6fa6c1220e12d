import json

import pytest
from typer.testing import CliRunner

from benchmarks.__main__ import app


@pytest.fixture
def rows():
    """Runs a benchmark, and returns the rows of its JSON."""

    def run(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["rows"]

    return run
