"""The batch environment's compiled path: the one other statement of this game's rules.

`tests/envs/proximity/test_compiled.py` holds it to the engine, move for move, in random scenarios.
"""
