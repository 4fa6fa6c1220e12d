# Every signed number is a payoff to Red; Blue gets its negative.
version: 1
name: capstone
description: The full six-turn exercise.
turns: 6

blue:
  isr: 10
  burns: 1
  orders_per_turn: 1
  sentinels: # SENTINEL-1, -2, ... and the turns on which each lacks line of sight
    - blind_turns: [3, 6]
    - blind_turns: [2, 5]
    - blind_turns: [1, 4]
  optical: {cost: 2, contact: 0.9, false_alarm: 0.05, payoff: 0.05}
  radar: {cost: 2, passes: [2, 4, 6], shadowing: 0.8, close: 0.35, ecm_factor: 0.7, payoff: 0.05}
  evade: {from_turn: 2, payoff: 0.3}
  accuse: {from_turn: 2, close: -2, shadowing: 0.5, elsewhere: 2}

red:
  fuel: 8
  vehicles: [NOMAD-7]
  shadow: {cost: 1}
  close: {cost: 2}
  withdraw: {cost: 1}
  ecm: {payoff: -0.05}

score: {close_to_target: 1, close_to_other: 0.3, shadowing_target: 0.15}

# All that an exception can do. Blue pays in ISR and Red in fuel. `cap` counts tries in a game.
# `ssa-wargame scenario costs` works out each `cost` from the effect's price.
# `summary` and `examples` are what the adjudicator matches a move against.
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
    cost: 5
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
    cost: 6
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
    cost: 4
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

# What arguments can rest on. A side is shown the facts that it knows, but not what they help or
# hinder. Facts do not affect standard orders or cards.
facts:
  contract: {text: Blue holds a standing contract with a commercial tracking company., known_to: blue, helps: [extra_pass]}
  allied_radar: {text: An allied nation's radar sees the SENTINELs' orbit twice a day., known_to: both, helps: [extra_pass]}
  backlog: {text: Outside observatories are fully booked for the next three weeks., known_to: blue, hinders: [extra_pass]}
  hopping: {text: Blue's engineers have tested a frequency-hopping mode for the radar., known_to: blue, helps: [harden_sensors]}
  filters: {text: Every SENTINEL carries a laser filter for its camera., known_to: blue, helps: [harden_sensors], hinders: [dazzle]}
  old_processor: {text: The signal processor of Blue's radar is twenty years old., known_to: both, helps: [decoy], hinders: [harden_sensors]}
  fund: {text: Blue's headquarters has an unspent contingency fund., known_to: blue, helps: [more_isr]}
  minister: {text: Blue's defence minister has publicly called the SENTINELs a top priority., known_to: both, helps: [more_isr]}
  floods: {text: A flood relief mission is competing for Blue's sensor hours., known_to: blue, hinders: [more_isr]}
  replica: {text: Blue's cyber unit has built a working replica of Red's ground station., known_to: blue, helps: [drain_fuel]}
  navigation: {text: Red's spacecraft steer by a civilian navigation signal that is easy to spoof., known_to: blue, helps: [drain_fuel]}
  antenna: {text: Blue has a powerful transmitter that can reach Red's spacecraft., known_to: blue, helps: [drain_fuel]}
  keys: {text: Red's command link is encrypted., known_to: both, hinders: [drain_fuel, learn_target]}
  defector: {text: A former Red mission planner has defected to Blue., known_to: blue, helps: [learn_target]}
  listening_post: {text: Blue runs a listening post near Red's mission control., known_to: blue, helps: [learn_target]}
  need_to_know: {text: Only four Red officers know which SENTINEL is the target., known_to: red, hinders: [learn_target]}
  disposal: {text: Each SENTINEL keeps a reserve of propellant for the end of its life., known_to: blue, helps: [extra_burn]}
  misfire: {text: The SENTINELs' backup thrusters misfired in their last test., known_to: blue, hinders: [extra_burn]}
  treaty: {text: Red has signed a treaty that forbids unannounced close approaches., known_to: both, helps: [protest]}
  exports: {text: Red's economy depends on exports to Blue's allies., known_to: both, helps: [protest]}
  backers: {text: Two neutral states have privately promised to back a complaint by Blue., known_to: blue, helps: [protest]}
  veto: {text: Red holds a veto on the international space council., known_to: both, helps: [cover_story], hinders: [protest]}
  press_office: {text: The major news agencies trust Blue's press office., known_to: both, helps: [blue_story]}
  engine: {text: Red's main engine ran at double thrust in ground trials., known_to: red, helps: [dash]}
  orbits: {text: Red knows the SENTINELs' orbits to within ten metres., known_to: red, helps: [dash, dazzle]}
  infrared: {text: Blue's early-warning satellites can spot a hard engine burn., known_to: blue, hinders: [dash]}
  laser: {text: Red operates a ground laser that can follow a satellite., known_to: red, helps: [dazzle]}
  cloud: {text: Cloud covers Red's territory for most of this season., known_to: both, hinders: [dazzle]}
  coating: {text: Red's spacecraft are coated in radar-absorbing material., known_to: red, helps: [mask]}
  debris: {text: Old rocket debris litters the SENTINELs' orbit., known_to: both, helps: [mask, decoy]}
  catalogue: {text: Blue has catalogued every large object in the shell., known_to: blue, hinders: [mask, decoy]}
  balloons: {text: Red's spacecraft carry inflatable decoys that match their radar signature., known_to: red, helps: [decoy]}
  dispenser: {text: Red's decoy dispenser jammed in its last test., known_to: red, hinders: [decoy]}
  tanker: {text: Red has a tanker parked in a nearby orbit., known_to: red, helps: [refuel]}
  margin: {text: Red's engineers loaded more propellant than the mission plan shows., known_to: red, helps: [refuel]}
  docking: {text: Red has never docked two spacecraft in orbit., known_to: both, hinders: [refuel]}
  scheduler: {text: Blue's scheduling server runs software with an unpatched flaw., known_to: red, helps: [drain_isr, learn_isr]}
  power_line: {text: A single power line feeds Blue's radar site., known_to: both, helps: [drain_isr]}
  air_gap: {text: Blue's operations centre is cut off from the internet., known_to: both, hinders: [drain_isr, learn_isr]}
  clerk: {text: A clerk in Blue's budget office is in Red's pay., known_to: red, helps: [learn_isr]}
  registered: {text: Red registered its spacecraft as a science mission before launch., known_to: both, helps: [cover_story]}
  caught_lying: {text: Red was caught lying about a satellite last year., known_to: both, helps: [protest], hinders: [cover_story]}
  drills: {text: Red's flight controllers drill every week., known_to: red, helps: [red_story]}
