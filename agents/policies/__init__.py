"""The policy interface, the built-in policies, and loading one by name, file or factory."""
