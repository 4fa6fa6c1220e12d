# How `campaign` is built. The orbits and the stations are fictional. After a change in this folder:
#   ssa-wargame scenario build campaign > configs/scenarios/campaign.yaml
version: 1
name: campaign
description: Twelve turns, six SENTINELs, two radars and a team of three Red vehicles.
base: rules.yaml
elements: elements.tle
stations: stations.csv
sentinels: [SENTINEL-1, SENTINEL-2, SENTINEL-3, SENTINEL-4, SENTINEL-5, SENTINEL-6]
vehicles: [NOMAD-7, NOMAD-8, NOMAD-9]
start: 2031-03-10T10:00:00Z
turn_minutes: 1020
look_minutes: 40
aim: circling
optical_share: 0.2
fuel_unit: 150
