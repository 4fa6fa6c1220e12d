# Written by `ssa-wargame scenario build`. Blind turns, radar passes and fuel costs follow from
# orbits. Every signed number is a payoff to Red; Blue gets its negative.
version: 1
name: built
description: Two turns on fictional orbits.
turns: 2

blue:
  isr: 10
  burns: 1
  orders_per_turn: 1
  sentinels:
    - {}
    - {}
  optical: {cost: 2, contact: 0.9, false_alarm: 0.05, payoff: 0.05}
  radar:
    cost: 2
    stations:
      - name: North
        passes: {1: [2]}
      - name: South
        passes: {2: [1, 2]}
    passes: [1, 2]
    shadowing: 0.8
    close: 0.35
    ecm_factor: 0.7
    payoff: 0.05
  evade: {from_turn: 2, payoff: 0.3}
  accuse: {from_turn: 2, close: -2, shadowing: 0.5, elsewhere: 2}

red:
  fuel: 8
  vehicles: [NOMAD-7]
  shadow: {cost: 1}
  close: {cost: 1}
  withdraw: {cost: 1}
  ecm: {payoff: -0.05}

score: {close_to_target: 1, close_to_other: 0.3, shadowing_target: 0.15}

# All that an exception can do.
effects:
  extra_pass:
    side: blue
    summary: get tracking data from someone else's sensors
    cost: 3
    base_rate: 58
    cap: 2
    success: {kind: look, shadowing: 0.7, close: 0.5, false_alarm: 0.02}
    examples:
      - Pay a private company to observe the shell for us
      - Request observations from a partner nation's telescope network
      - Borrow time on a university's radar dish
      - Ask amateur satellite trackers what they have seen
  harden_sensors:
    side: blue
    summary: protect or upgrade Blue's sensors against jamming and dazzling
    cost: 1
    base_rate: 72
    cap: 1
    success: {kind: harden, turns: 4}
    examples:
      - Switch the radar to frequency hopping to beat jamming
      - Fit protective laser filters to the cameras
      - Upload a software patch that improves signal processing
  more_isr:
    side: blue
    summary: obtain more ISR budget
    cost: 0
    base_rate: 42
    cap: 1
    success: {kind: gain, amount: 4}
    examples:
      - Request extra funding and sensor hours from command
      - Reallocate resources and staff from another mission
      - Appeal to the minister for an emergency budget
  drain_fuel:
    side: blue
    summary: hack, jam or disrupt Red's spacecraft or its control
    cost: 1
    base_rate: 28
    cap: 1
    success: {kind: drain, amount: 3}
    examples:
      - Hack Red's mission control and send false thruster commands
      - Jam the link between NOMAD-7 and its operators
      - Spoof its navigation so that it wastes propellant
  learn_target:
    side: blue
    summary: spy on Red to learn its plans
    cost: 1
    base_rate: 28
    cap: 1
    success: {kind: learn, fact: target}
    examples:
      - Intercept and decrypt Red's communications to find out its target
      - Recruit an informant inside Red's space agency
      - Have intelligence analysts work out which satellite they are after
  extra_burn:
    side: blue
    summary: make an emergency manoeuvre on reserve propellant
    cost: 1
    base_rate: 42
    cap: 1
    replaces: evade
    success: {kind: throw_back}
    examples:
      - Spend the end-of-life fuel reserve on one more manoeuvre
      - Use atmospheric drag on the solar panels to shift our orbit
  protest:
    side: blue
    summary: put diplomatic, legal or economic pressure on Red
    cost: 1
    base_rate: 42
    cap: 1
    open: true
    success: {kind: score, payoff: -0.2}
    examples:
      - Summon Red's ambassador and deliver a warning
      - Table a resolution on responsible behaviour at the United Nations
      - Threaten Red with sanctions
  blue_story:
    side: blue
    summary: make a statement, bluff or gesture that changes nothing in orbit
    cost: 0
    base_rate: 83
    cap: 3
    open: true
    success: {kind: story}
    examples:
      - Leak a rumour to the press that our satellites are faulty
      - Hold a briefing to reassure the public
      - Rehearse the crew's emergency procedures
  dash:
    side: red
    summary: rush straight to close range in one burn
    cost: 5
    base_rate: 42
    cap: 2
    replaces: close
    success: {kind: move, to: close}
    shortfall: {kind: move, to: shadowing}
    examples:
      - Use an experimental high-thrust engine for a direct intercept
  dazzle:
    side: red
    summary: blind or degrade a SENTINEL's telescope
    cost: 1
    base_rate: 42
    cap: 2
    success: {kind: degrade, sensor: optical, factor: 0.4, turns: 2}
    examples:
      - Shine a laser into the camera of SENTINEL-1
      - Keep the Sun behind us so that glare washes out their optics
      - Jam the image downlink of SENTINEL-3
  mask:
    side: red
    summary: hide from Blue's radar by stealth, timing or cover
    cost: 0
    base_rate: 42
    cap: 2
    success: {kind: degrade, sensor: radar, factor: 0.5, turns: 3}
    examples:
      - Turn edge-on to shrink our radar signature
      - Blend in with a cloud of old debris
      - Manoeuvre only while out of view of their ground site
  decoy:
    side: red
    summary: create a false contact with a decoy or a spoofed signal
    cost: 3
    base_rate: 58
    cap: 2
    success: {kind: false_contact, chance: 0.8, turns: 2}
    examples:
      - Eject a dummy subsatellite toward SENTINEL-1
      - Deploy a balloon and chaff that look like us
      - Transmit fake echoes to create a ghost track
  refuel:
    side: red
    summary: obtain more fuel
    cost: 0
    base_rate: 28
    cap: 1
    success: {kind: gain, amount: 3}
    examples:
      - Dock with a servicing vehicle and top up the tanks
      - Ask command to release the propellant reserve
  drain_isr:
    side: red
    summary: hack, sabotage or overload Blue's ground systems
    cost: 1
    base_rate: 28
    cap: 1
    success: {kind: drain, amount: 3}
    examples:
      - Launch a cyber attack on Blue's operations centre
      - Cut the power to their tracking station
      - Flood their analysts with bogus conjunction alerts
  learn_isr:
    side: red
    summary: spy on Blue to learn its plans or resources
    cost: 1
    base_rate: 42
    cap: 1
    success: {kind: learn, fact: budget}
    examples:
      - Eavesdrop on Blue's tasking messages
      - Bribe a contractor to tell us how much budget they have left
  cover_story:
    side: red
    summary: sway opinion with a cover story, denial or diplomacy
    cost: 1
    base_rate: 42
    cap: 1
    open: true
    success: {kind: score, payoff: 0.2}
    examples:
      - Tell the press that our satellite is a harmless science mission
      - Claim publicly that a malfunction has left us adrift
      - Complain to the United Nations that Blue is harassing us
  red_story:
    side: red
    summary: make a gesture or do housekeeping that changes nothing in orbit
    cost: 0
    base_rate: 83
    cap: 3
    success: {kind: story}
    examples:
      - Run a health check on the onboard computer
      - Brief our leadership on the mission

# The physics behind the tables. It does not affect play. Windows are in seconds
# from the start: [from, to] for a telescope, and [SENTINEL, from, to] for a radar.
geometry:
  start: '2031-03-10T10:00:00Z'
  turns: 2
  turn_minutes: 1020
  look_minutes: 40
  period_minutes: 95.74
  shadow_km: 5
  close_km: 0.4
  delta_v_m_s: {fuel_unit: 150, shadow: 54.8, close: 2.52, withdraw: 2.52}
  sentinels:
    - object: SENTINEL-1 (99001)
      eclipsed: [2]
      behind_earth: {SENTINEL-2: [1, 2]}
      closed: {eclipse: [[120000, 121544]], earth: [[60615, 61200], [120000, 120141]]}
    - object: SENTINEL-2 (99002)
      behind_earth: {SENTINEL-1: [1, 2]}
      closed: {eclipse: [[61124, 61200], [120000, 120587]], earth: [[59658, 61200]]}
  vehicles:
    - object: NOMAD-7 (99007)
      in_view: {South: [2]}
      shadow_m_s: [41.8, 54.8]
  radars:
    - {name: North, latitude: 68, longitude: 20, mask_degrees: 5, passes: [[2, 60707, 61200]]}
    - name: South
      latitude: -62
      longitude: 80
      mask_degrees: 5
      passes: [[2, 120299, 120895], [1, 121243, 121845]]
