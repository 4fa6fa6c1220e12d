version: 1
name: built
description: Two turns on fictional orbits.
base: drill
elements: elements.tle
stations: stations.csv
sentinels: [SENTINEL-1, 99002]
vehicles: [NOMAD-7]
start: 2031-03-10T10:00:00Z
turn_minutes: 1020
look_minutes: 40
aim: circling
optical_share: 0.2
fuel_unit: 150
