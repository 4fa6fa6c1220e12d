version: 1
extends: capstone
name: drill
description: Two turns, small enough for any algorithm.
turns: 2
