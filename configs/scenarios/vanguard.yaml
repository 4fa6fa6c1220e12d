extends: tripwire
name: vanguard
description: Ten effectors guard a depot against six drones, from four sides.

turns: 6
sectors: [north, east, south, west]
lanes: 2
roe: [amber, amber, amber, red]

payoffs: {jammer_through: -1.0}

blue:
  effectors:
    - {name: Alder, kind: jammer, covers: [north, east], fuel: 2, kill: 0.7}
    - {name: Aspen, kind: jammer, covers: [east, south], fuel: 2, kill: 0.7}
    - {name: Beech, kind: jammer, covers: [south, west], fuel: 2, kill: 0.7}
    - {name: Birch, kind: jammer, covers: [west, north], fuel: 2, kill: 0.6, autonomous: true}
    - {name: Cedar, kind: interceptor, covers: [north], fuel: 2, kill: 0.9}
    - {name: Elm, kind: interceptor, covers: [east], fuel: 2, kill: 0.9}
    - {name: Hazel, kind: interceptor, covers: [south], fuel: 2, kill: 0.9}
    - {name: Holly, kind: interceptor, covers: [west], fuel: 2, kill: 0.9}
    - {name: Larch, kind: interceptor, covers: [north, east], fuel: 1, kill: 0.75, autonomous: true}
    - {name: Maple, kind: interceptor, covers: [south, west], fuel: 1, kill: 0.75, autonomous: true}
red:
  drones: 6

traffic: {friend: 0.6, neutral: 0.2}
sensor:
  looks: 2
  attacker: {hostile: 0.6, unknown: 0.3, friendly: 0.1}
  decoy: {hostile: 0.8, unknown: 0.2}
  jammer: {emitting: 0.6, hostile: 0.2, unknown: 0.2}
  friend: {friendly: 0.75, unknown: 0.2, hostile: 0.05}
  neutral: {friendly: 0.2, unknown: 0.6, hostile: 0.2}
