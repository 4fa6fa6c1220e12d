"""Policies for either side, behind one interface. Importing this loads neither torch nor Ray."""

from .carry import carry_policy
from .policy import ViewPolicy
from .specs import POLICY_NAMES, load_policy

__all__ = ["POLICY_NAMES", "ViewPolicy", "carry_policy", "load_policy"]
