# ssa-wargame scenario build examples/orbits/recipe.yaml --out iridium.yaml
name: iridium
description: The capstone's rules on the published orbits of one Iridium plane.
elements: iridium.tle
stations: stations.csv
sentinels: [IRIDIUM 106, IRIDIUM 103, IRIDIUM 102]
vehicles: [IRIDIUM 109]
start: 2025-08-07T12:00
turns: 5
turn_minutes: 660
look_minutes: 60
aim: circling
optical_share: 0.5
fuel_unit: 250
