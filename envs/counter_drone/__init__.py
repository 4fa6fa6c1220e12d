"""The counter-drone game: Blue defends a site against a raid. It is fictional and abstract.

`rules` and `doctrine` are plain Python over numbers and lists, in the subset that numba takes. So
the engine and the compiled solver run the very same functions.
"""
