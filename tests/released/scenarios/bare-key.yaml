version: 1
extends: drill
name: no-effects
effects:
