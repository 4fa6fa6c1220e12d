"""Measuring policies and models.

The modules at this level are those that users import. The work behind the commands is in rooms:
`evaluation`, `training`, `grid`, `qualification` and `teaching`.
"""
