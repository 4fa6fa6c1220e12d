"""Turns plain English into orders and rulings. Importing this loads no model."""

from .backends import Backend, Identity, ModelError, register_backend
from .gate import Decision
from .precedents.store import Precedent, Precedents
from .procedure import Adjudicator
from .rulings import Proposal, Ruling
from .settings import ModelSettings, Settings, load_settings

__all__ = [
    "Adjudicator",
    "Backend",
    "Decision",
    "Identity",
    "ModelError",
    "ModelSettings",
    "Precedent",
    "Precedents",
    "Proposal",
    "Ruling",
    "Settings",
    "load_settings",
    "register_backend",
]
