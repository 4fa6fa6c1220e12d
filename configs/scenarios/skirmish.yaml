version: 1
extends: capstone
name: skirmish
description: Three turns, about the most that a tree walk can solve.
turns: 3
