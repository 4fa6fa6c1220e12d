# Written by `ssa-wargame precedents promote`. A card's name has its precedent's id.
version: 1
extends: drill
name: drill-cards
cards:
  extra_pass_p1:
    summary: Buy a tracking pass from a commercial provider
    effect: extra_pass
    cost: 3
    chance: 0.72
    uses: 1
  decoy_p2:
    summary: Eject a dummy subsatellite toward SENTINEL-2
    effect: decoy
    cost: 3
    chance: 0.72
    uses: 1
