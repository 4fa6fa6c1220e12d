"""A clear refusal when an optional part is not installed."""

from importlib.util import find_spec

from ..envs.core import InputError

MODULES = {
    "learn": ("torch", "tensorboardX"),
    "rllib": ("torch", "tensorboardX", "ray", "tree", "pandas"),
    "ray": ("ray",),
    "crossplay": ("cvxpy", "matplotlib", "networkx"),
    "plots": ("matplotlib",),
    "bench": ("LiteEFG",),
    "notebooks": ("nbclient", "ipykernel", "matplotlib"),
}


def require(*extras: str) -> None:
    """Raise InputError, with the install command, unless these extras are installed."""
    needed = dict.fromkeys(name for extra in extras for name in MODULES[extra])
    missing = [name for name in needed if find_spec(name) is None]
    if missing:
        raise InputError(
            f"This needs packages that are not installed: {', '.join(missing)}. "
            f'In the project\'s folder, run: pip install ".[{",".join(extras)}]"'
        )
