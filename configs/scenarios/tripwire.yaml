# Fictional and abstract: no number here is that of a real system.
version: 1
game: counter_drone
name: tripwire
description: Three effectors guard an outpost against two drones, among friendly traffic.

turns: 4  # tracks arrive on the first three
sectors: [north, south]
lanes: 1
roe: [amber, amber, red]

blue:
  briefing: Keep hostile drones from the site, and do not down your own side's traffic.
  effectors:
    - {name: Alder, kind: jammer, covers: [north, south], fuel: 2, kill: 0.7}
    - {name: Birch, kind: interceptor, covers: [north], fuel: 1, kill: 0.9}
    - {name: Cedar, kind: interceptor, covers: [north, south], fuel: 1, kill: 0.75, autonomous: true}
red:
  briefing: Get a drone through to the site, or make the defence waste its fire.
  drones: 2
  mix: {attacker: 0.5, decoy: 0.3, jammer: 0.2}

payoffs: {jammer_through: -1.15}  # at which Red's equilibrium mixes every kind of drone

traffic: {friend: 0.7, neutral: 0.2}
sensor:
  looks: 1
  attacker: {hostile: 0.85, friendly: 0.15}
  decoy: {hostile: 1.0}
  jammer: {emitting: 0.7, hostile: 0.3}
  friend: {friendly: 0.85, hostile: 0.15}
  neutral: {friendly: 0.5, hostile: 0.5}

effects:
  reload:
    side: blue
    summary: refuel or rearm an effector
    cost: 1
    base_rate: 42
    cap: 1
    success: {kind: reload, amount: 1}
    examples:
      - Send the crew to reload the launcher
      - Bring up a spare battery for the jammer
      - Rearm it from the depot
      - Resupply the effector with more fuel
      - Top up the empty one with spare rounds
      - Recharge it from the generator
      - Reload the jammer
      - Reload the interceptor
      - Refuel the jammer
      - Get more rounds to the interceptor
      - Rearm the interceptor
  identify:
    side: blue
    summary: find out for certain what a track is
    cost: 1
    base_rate: 58
    cap: 1
    success: {kind: identify}
    examples:
      - Ask the observation post to get eyes on the track
      - Call air traffic control and check the flight plans
      - Point a camera at it to see what it is
      - Hail it on the radio and ask it to identify itself
      - Get a visual identification of the contact
      - Verify whose drone that is
      - Ask the observation post what it is
      - Ask the lookout what that drone is
      - Find out what it is
  sabotage:
    side: red
    summary: sabotage one of the effectors
    cost: 2
    base_rate: 28
    cap: 1
    success: {kind: drain, amount: 1}
    examples:
      - Have our agent tamper with the launcher
      - Cut the power cable to their jammer
      - Bribe a guard to spoil its fuel
      - Hack the effector and make it waste a shot
      - Send a team to disable their interceptor
  scout:
    side: red
    summary: find out how much fuel each effector has
    cost: 1
    base_rate: 58
    cap: 1
    success: {kind: learn}
    examples:
      - Have our watcher count their remaining rounds
      - Listen to their supply reports
      - Spy on the site to learn what ammunition is left
      - Ask our informant how much fuel they have

facts:
  stores: {text: Spare rounds and batteries are stored beside each effector., known_to: blue, helps: [reload]}
  crew: {text: Half of the ground crew is off sick., known_to: blue, hinders: [reload]}
  post: {text: The observation post has good optics., known_to: both, helps: [identify]}
  plans: {text: Every friendly flight files its plan with air traffic control., known_to: blue, helps: [identify]}
  haze: {text: A low haze lies over the valley., known_to: both, hinders: [identify, scout]}
  agent: {text: We have an agent among the site's contractors., known_to: red, helps: [sabotage, scout]}
  fence: {text: Guards patrol the fence around the effectors., known_to: both, hinders: [sabotage]}
