"""Policies for any side, behind one interface. Importing this loads neither torch nor Ray."""

from .policies.loading import carry_policy, load_policy, policy_names
from .policies.policy import ViewPolicy
from .policies.saving import save_policy

POLICY_NAMES = policy_names()

__all__ = ["POLICY_NAMES", "ViewPolicy", "carry_policy", "load_policy", "save_policy"]
