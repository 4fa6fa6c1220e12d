from pathlib import Path

import pytest

OPTIONS = {"model": "--models", "slow": "--slow"}


def pytest_addoption(parser):
    parser.addoption("--models", action="store_true", help="also run the real-model tests")
    parser.addoption("--slow", action="store_true", help="also run the slow tests")


def pytest_collection_modifyitems(config, items):
    unasked = [marker for marker, option in OPTIONS.items() if not config.getoption(option)]
    left_out = [item for item in items if any(map(item.get_closest_marker, unasked))]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.get_closest_marker("model"):
        report.outcome, report.longrepr = "failed", "A real-model test may not be skipped."
    if report.skipped and item.get_closest_marker("browser"):
        report.outcome, report.longrepr = "failed", "A browser test may not be skipped."
    return report


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """Keep tests out of the user's own records, precedents and caches."""
    monkeypatch.setenv("SSA_WARGAME_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def faults():
    """Small, made-up files in the shapes that people really save."""
    return Path(__file__).parent / "faults"


@pytest.fixture(scope="session")
def example():
    """The example game's scenario."""
    import own_game

    from ssa_wargame.envs import load_scenario

    return load_scenario(Path(own_game.__file__).with_suffix(".yaml"))
