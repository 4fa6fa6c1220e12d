# Written by `ssa-wargame scenario build`. Blind turns, radar passes and fuel costs follow from
# orbits. Every signed number is a payoff to Torvania; Veldmark gets its negative.
version: 1
name: inspector
description: An inspector loiters tens of kilometres from three commercial satellites in geostationary orbit.
turns: 5

blue:
  name: Veldmark
  briefing: You run Veldmark's space operations centre. Torvania's inspector, Magpie, has been drifting along the geostationary belt toward three commercial satellites that carry your telescopes. Two have owners at home. The third, Foxglove, is a neutral operator's, and you have promised to guard it. Magpie may lawfully loiter 20 to 40 km from any of them. Within 10 km it can listen to their uplinks. Catch it there or keep it away, but a false accusation will cost you the neutrals' trust.
  isr: 5
  burns: 1
  orders_per_turn: 1
  sentinels:
    - {name: Larkspur, owner: Hearthline Broadcasting of Veldmark, blind_turns: [3]}
    - {name: Marigold, owner: Quillmere Data of Veldmark, value: 1.25, blind_turns: [2]}
    - {name: Foxglove, owner: the neutral operator Ondessa Maritime, value: 1.5, blind_turns: [2]}
  optical: {cost: 2, contact: 0.9, false_alarm: 0.05, payoff: 0.05}
  radar:
    cost: 2
    stations:
      - name: Cape Sorrel
        passes: {1: [1, 2, 3], 2: [1, 2, 3], 3: [1, 2, 3], 4: [1, 2, 3], 5: [1, 2, 3]}
    passes: [1, 2, 3, 4, 5]
    shadowing: 0.7
    close: 0.7
    ecm_factor: 0.5
    payoff: 0.05
  evade: {from_turn: 2, payoff: 0.15}
  accuse: {from_turn: 2, close: -3, shadowing: 0.5, elsewhere: 3}

red:
  name: Torvania
  briefing: You fly Magpie, which Torvania has registered as a servicing demonstrator. Your real task is to listen to the uplink of one commercial satellite, and that is best done from within 10 km, where you may not lawfully be. Loitering 20 to 40 km away is lawful, and still tells you something. Veldmark's deep-space radar always has the satellites in view, but Veldmark can pay for only two searches. Time at the neutral Foxglove is worth the most. Do not be caught close.
  fuel: 6
  vehicles: [Magpie]
  shadow: {cost: 2}
  close: {cost: 1}
  withdraw: {cost: 1}
  ecm: {payoff: -0.1}

score: {close_to_target: 1, close_to_other: 0.3, shadowing_target: 0.3}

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
      - Pay a private company to observe the belt for us
      - Request observations from a partner nation's telescope network
      - Borrow time on a university's telescope
      - Ask the neutral operator what its own trackers have seen
  harden_sensors:
    side: blue
    summary: protect or upgrade Veldmark's sensors against jamming and dazzling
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
    cost: 1
    base_rate: 42
    cap: 1
    success: {kind: gain, amount: 4}
    examples:
      - Request extra funding and sensor hours from command
      - Reallocate resources and staff from another mission
      - Appeal to the minister for an emergency budget
  drain_fuel:
    side: blue
    summary: hack, jam or disrupt Torvania's spacecraft or its control
    cost: 5
    base_rate: 28
    cap: 1
    success: {kind: drain, amount: 3}
    examples:
      - Hack Torvania's mission control and send false thruster commands
      - Jam the link between Magpie and its operators
      - Spoof its navigation so that it wastes propellant
  learn_target:
    side: blue
    summary: spy on Torvania to learn its plans
    cost: 1
    base_rate: 28
    cap: 1
    success: {kind: learn, fact: target}
    examples:
      - Intercept and decrypt Torvania's communications to find out its target
      - Recruit an informant inside Torvania's space agency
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
      - Spend the fuel kept for the graveyard orbit on one more manoeuvre
      - Ask the owner to bring its next station-keeping burn forward
  protest:
    side: blue
    summary: put diplomatic, legal or economic pressure on Torvania
    cost: 1
    base_rate: 42
    cap: 1
    open: true
    success: {kind: score, payoff: -0.2}
    examples:
      - Summon Torvania's ambassador and deliver a warning
      - Table a resolution on responsible behaviour at the United Nations
      - Threaten Torvania with sanctions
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
    cost: 4
    base_rate: 42
    cap: 2
    replaces: close
    success: {kind: move, to: close}
    shortfall: {kind: move, to: shadowing}
    examples:
      - Use an experimental high-thrust engine for a direct intercept
  dazzle:
    side: red
    summary: blind or degrade a satellite's telescope
    cost: 1
    base_rate: 42
    cap: 2
    success: {kind: degrade, sensor: optical, factor: 0.4, turns: 2}
    examples:
      - Shine our ranging laser into the camera of Larkspur
      - Keep the Sun behind us so that glare washes out their optics
      - Jam the image downlink of Foxglove
  mask:
    side: red
    summary: hide from Veldmark's radar by stealth, timing or cover
    cost: 1
    base_rate: 42
    cap: 2
    success: {kind: degrade, sensor: radar, factor: 0.5, turns: 3}
    examples:
      - Turn edge-on to shrink our radar signature
      - Drift alongside a dead satellite and pass for it
      - Manoeuvre only while their radar is tracking something else
  decoy:
    side: red
    summary: create a false contact with a decoy or a spoofed signal
    cost: 3
    base_rate: 58
    cap: 2
    success: {kind: false_contact, chance: 0.8, turns: 2}
    examples:
      - Eject a dummy subsatellite toward Larkspur
      - Deploy a balloon and chaff that look like us
      - Transmit fake echoes to create a ghost track
  refuel:
    side: red
    summary: obtain more fuel
    cost: 1
    base_rate: 28
    cap: 1
    success: {kind: gain, amount: 3}
    examples:
      - Dock with a servicing vehicle and top up the tanks
      - Ask command to release the propellant reserve
  drain_isr:
    side: red
    summary: hack, sabotage or overload Veldmark's ground systems
    cost: 1
    base_rate: 28
    cap: 1
    success: {kind: drain, amount: 3}
    examples:
      - Launch a cyber attack on Veldmark's operations centre
      - Cut the power to their tracking station
      - Flood their analysts with bogus conjunction alerts
  learn_isr:
    side: red
    summary: spy on Veldmark to learn its plans or resources
    cost: 1
    base_rate: 42
    cap: 1
    success: {kind: learn, fact: budget}
    examples:
      - Eavesdrop on Veldmark's tasking messages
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
      - Complain to the United Nations that Veldmark is harassing us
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

# What arguments can rest on.
facts:
  contract:
    text: Veldmark holds a standing contract with a commercial tracking company.
    known_to: blue
    helps: [extra_pass]
  allied_radar:
    text: An allied nation's observatory can see the three satellites on every clear night.
    known_to: both
    helps: [extra_pass]
  backlog:
    text: Outside observatories are fully booked for the next three weeks.
    known_to: blue
    hinders: [extra_pass]
  hopping:
    text: Veldmark's engineers have tested a frequency-hopping mode for the radar.
    known_to: blue
    helps: [harden_sensors]
  filters:
    text: Every satellite carries a laser filter for its camera.
    known_to: blue
    helps: [harden_sensors]
    hinders: [dazzle]
  old_processor:
    text: The signal processor of Veldmark's radar is twenty years old.
    known_to: both
    helps: [decoy]
    hinders: [harden_sensors]
  fund:
    text: Veldmark's headquarters has an unspent contingency fund.
    known_to: blue
    helps: [more_isr]
  minister:
    text: Veldmark's defence minister has publicly promised to protect the three satellites.
    known_to: both
    helps: [more_isr]
  floods:
    text: A flood relief mission is competing for Veldmark's sensor hours.
    known_to: blue
    hinders: [more_isr]
  replica:
    text: Veldmark's cyber unit has built a working replica of Torvania's ground station.
    known_to: blue
    helps: [drain_fuel]
  navigation:
    text: Magpie finds its position from ranging tones that are easy to spoof.
    known_to: blue
    helps: [drain_fuel]
  antenna:
    text: Veldmark has a powerful transmitter that can reach Torvania's spacecraft.
    known_to: blue
    helps: [drain_fuel]
  keys: {text: Torvania's command link is encrypted., known_to: both, hinders: [drain_fuel, learn_target]}
  defector:
    text: A former planner of Magpie's mission has defected to Veldmark.
    known_to: blue
    helps: [learn_target]
  listening_post:
    text: Veldmark runs a listening post near Torvania's mission control.
    known_to: blue
    helps: [learn_target]
  need_to_know:
    text: Only four officers in Torvania know which satellite is the target.
    known_to: red
    hinders: [learn_target]
  disposal:
    text: Each satellite keeps a reserve of propellant for its move to the graveyard orbit.
    known_to: blue
    helps: [extra_burn]
  misfire:
    text: The satellites' backup thrusters misfired in their last test.
    known_to: blue
    hinders: [extra_burn]
  treaty:
    text: Torvania has signed a treaty that forbids unannounced approaches within 10 km.
    known_to: both
    helps: [protest]
  exports:
    text: Torvania's economy depends on exports to Veldmark's allies.
    known_to: both
    helps: [protest]
  backers:
    text: Two neutral states have privately promised to back a complaint by Veldmark.
    known_to: blue
    helps: [protest]
  veto:
    text: Torvania holds a veto on the international space council.
    known_to: both
    helps: [cover_story]
    hinders: [protest]
  press_office:
    text: The major news agencies trust Veldmark's press office.
    known_to: both
    helps: [blue_story]
  engine: {text: Magpie's main engine ran at double thrust in ground trials., known_to: red, helps: [dash]}
  orbits:
    text: The owners publish their satellites' orbits and station-keeping plans.
    known_to: both
    helps: [dash, dazzle]
  infrared:
    text: Veldmark's observatories can spot the plume of a hard engine burn.
    known_to: blue
    hinders: [dash]
  laser:
    text: Magpie carries a ranging laser that can follow a satellite's camera.
    known_to: red
    helps: [dazzle]
  coating: {text: Magpie is coated in radar-absorbing material., known_to: red, helps: [mask]}
  debris:
    text: Dead satellites drift through this part of the geostationary belt.
    known_to: both
    helps: [mask, decoy]
  catalogue:
    text: Veldmark has catalogued every large object in this part of the geostationary belt.
    known_to: blue
    hinders: [mask, decoy]
  balloons:
    text: Magpie carries inflatable decoys that match its radar signature.
    known_to: red
    helps: [decoy]
  dispenser: {text: Torvania's decoy dispenser jammed in its last test., known_to: red, hinders: [decoy]}
  tanker:
    text: Torvania has a tanker parked just above the geostationary belt.
    known_to: red
    helps: [refuel]
  margin:
    text: Torvania's engineers loaded more propellant than the mission plan shows.
    known_to: red
    helps: [refuel]
  docking: {text: Torvania has never docked two spacecraft in orbit., known_to: both, hinders: [refuel]}
  scheduler:
    text: Veldmark's scheduling server runs software with an unpatched flaw.
    known_to: red
    helps: [drain_isr, learn_isr]
  power_line: {text: A single power line feeds Veldmark's radar site., known_to: both, helps: [drain_isr]}
  air_gap:
    text: Veldmark's operations centre is cut off from the internet.
    known_to: both
    hinders: [drain_isr, learn_isr]
  clerk:
    text: A clerk in Veldmark's budget office is in Torvania's pay.
    known_to: red
    helps: [learn_isr]
  registered:
    text: Torvania registered Magpie as a servicing demonstrator before launch.
    known_to: both
    helps: [cover_story]
  caught_lying:
    text: Torvania was caught lying about a satellite last year.
    known_to: both
    helps: [protest]
    hinders: [cover_story]
  drills: {text: Torvania's flight controllers drill every week., known_to: red, helps: [red_story]}
  neutral_trackers:
    text: Ondessa Maritime has offered Veldmark the data from its own tracking telescope.
    known_to: blue
    helps: [extra_pass]
  customers:
    text: The satellites' owners must pay their customers for every outage that a manoeuvre causes.
    known_to: both
    hinders: [extra_burn]
  distress_calls:
    text: Foxglove carries the distress calls of ships from forty neutral states.
    known_to: both
    helps: [protest]
    hinders: [cover_story]
  wobble:
    text: A worn reaction wheel keeps Magpie from pointing steadily.
    known_to: red
    hinders: [dazzle]

# The physics behind the tables. It does not affect play. Windows are in seconds
# from the start: [from, to] for a telescope, and [satellite, from, to] for a radar.
geometry:
  start: '2032-03-01T07:00:00Z'
  turns: 5
  turn_minutes: 6090
  look_minutes: 60
  period_minutes: 1435.99
  shadow_km: 40
  close_km: 10
  delta_v_m_s: {fuel_unit: 15, shadow: 25.9, close: 1.09, withdraw: 1.09}
  sentinels:
    - object: LARKSPUR (99101)
      blind: {lighting: [3]}
      closed: {sun: [[1092600, 1093267]], lighting: [[729777, 730800], [1093267, 1096200]]}
    - object: MARIGOLD (99102)
      blind: {lighting: [2]}
      closed: {sun: [[730277, 730800]], lighting: [[727200, 730277], [1092600, 1093746]]}
    - object: FOXGLOVE (99103)
      blind: {sun: [2]}
      closed: {sun: [[727200, 730800]]}
  vehicles:
    - object: MAGPIE (99104)
      in_view: {Cape Sorrel: [1, 2, 3, 4, 5]}
      shadow_m_s: [25.9, 6.9, 18.3]
  radars:
    - name: Cape Sorrel
      latitude: 24
      longitude: -30
      mask_degrees: 10
      passes: [[1, 361800, 365400], [2, 361800, 365400], [3, 361800, 365400], [1, 727200, 730800], [2, 727200, 730800], [3, 727200, 730800], [1, 1092600, 1096200], [2, 1092600, 1096200], [3, 1092600, 1096200], [1, 1458000, 1461600], [2, 1458000, 1461600], [3, 1458000, 1461600], [1, 1823400, 1827000], [2, 1823400, 1827000], [3, 1823400, 1827000]]
