# How `inspector` is built. The orbits and the station are fictional. After a change in this folder:
#   ssa-wargame scenario build inspector > configs/scenarios/inspector.yaml
version: 1
name: inspector
description: An inspector loiters tens of kilometres from three commercial satellites in geostationary orbit.
base: rules.yaml
elements: elements.tle
stations: stations.csv
sentinels: [LARKSPUR, MARIGOLD, FOXGLOVE]
vehicles: [MAGPIE]
start: 2032-03-01T07:00:00Z
# Four days to drift along the belt, and 5.5 hours more, so that each look has another Sun angle.
turn_minutes: 6090
look_minutes: 60
optical_share: 0.5
shadow_km: 40
close_km: 10
fuel_unit: 15
