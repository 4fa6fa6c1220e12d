# Written by `ssa-wargame scenario build`. Blind turns, radar passes and fuel costs follow from
# orbits. Every signed number is a payoff to Red; Blue gets its negative.
version: 1
name: campaign
description: Twelve turns, six SENTINELs, two radars and a team of three Red vehicles.
turns: 12

blue:
  isr: 26
  burns: 4
  orders_per_turn: 2
  sentinels:
    - {blind_turns: [3, 6, 8, 11]}
    - {blind_turns: [3, 6, 9, 12]}
    - {blind_turns: [1, 4, 7, 9, 12]}
    - {blind_turns: [1, 4, 7, 10]}
    - {blind_turns: [2, 5, 7, 8, 10]}
    - {blind_turns: [2, 5, 8, 11]}
  optical: {cost: 3, contact: 0.9, false_alarm: 0.05, payoff: 0.05}
  radar:
    cost: 1
    stations:
      - name: North
        passes:
          1: [2, 3, 4]
          3: [1, 2, 6]
          4: [2, 3, 4]
          5: [5]
          7: [2, 3, 4]
          8: [1, 5, 6]
          10: [2, 3, 4]
          11: [1, 5, 6]
      - name: South
        passes: {2: [1, 2, 6], 3: [3, 4, 5], 5: [2], 7: [1, 2, 6], 9: [3, 4, 5], 10: [1, 2, 6], 12: [3, 4, 5]}
    passes: [1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12]
    shadowing: 0.95
    close: 0.6
    ecm_factor: 0.95
    cover_factor: 0.15
    payoff: 0.02
  evade: {from_turn: 2, payoff: 0.2}
  accuse: {from_turn: 7, close: -6, shadowing: 6, elsewhere: 10}

red:
  fuel: 12
  vehicles: [NOMAD-7, NOMAD-8, NOMAD-9]
  shadow: {cost: 2}
  close: {cost: 1}
  withdraw: {cost: 1}
  ecm: {payoff: -0.05}

score: {close_to_target: 1, close_to_other: 0.2, shadowing_target: 0.15}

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

# What arguments can rest on.
facts:
  contract:
    text: Blue holds a standing contract with a commercial tracking company.
    known_to: blue
    helps: [extra_pass]
  allied_radar:
    text: An allied nation's radar sees the SENTINELs' orbit twice a day.
    known_to: both
    helps: [extra_pass]
  backlog:
    text: Outside observatories are fully booked for the next three weeks.
    known_to: blue
    hinders: [extra_pass]
  hopping:
    text: Blue's engineers have tested a frequency-hopping mode for the radar.
    known_to: blue
    helps: [harden_sensors]
  filters:
    text: Every SENTINEL carries a laser filter for its camera.
    known_to: blue
    helps: [harden_sensors]
    hinders: [dazzle]
  old_processor:
    text: The signal processor of Blue's radar is twenty years old.
    known_to: both
    helps: [decoy]
    hinders: [harden_sensors]
  fund: {text: Blue's headquarters has an unspent contingency fund., known_to: blue, helps: [more_isr]}
  minister:
    text: Blue's defence minister has publicly called the SENTINELs a top priority.
    known_to: both
    helps: [more_isr]
  floods:
    text: A flood relief mission is competing for Blue's sensor hours.
    known_to: blue
    hinders: [more_isr]
  replica:
    text: Blue's cyber unit has built a working replica of Red's ground station.
    known_to: blue
    helps: [drain_fuel]
  navigation:
    text: Red's spacecraft steer by a civilian navigation signal that is easy to spoof.
    known_to: blue
    helps: [drain_fuel]
  antenna:
    text: Blue has a powerful transmitter that can reach Red's spacecraft.
    known_to: blue
    helps: [drain_fuel]
  keys: {text: Red's command link is encrypted., known_to: both, hinders: [drain_fuel, learn_target]}
  defector: {text: A former Red mission planner has defected to Blue., known_to: blue, helps: [learn_target]}
  listening_post:
    text: Blue runs a listening post near Red's mission control.
    known_to: blue
    helps: [learn_target]
  need_to_know:
    text: Only four Red officers know which SENTINEL is the target.
    known_to: red
    hinders: [learn_target]
  disposal:
    text: Each SENTINEL keeps a reserve of propellant for the end of its life.
    known_to: blue
    helps: [extra_burn]
  misfire:
    text: The SENTINELs' backup thrusters misfired in their last test.
    known_to: blue
    hinders: [extra_burn]
  treaty:
    text: Red has signed a treaty that forbids unannounced close approaches.
    known_to: both
    helps: [protest]
  exports: {text: Red's economy depends on exports to Blue's allies., known_to: both, helps: [protest]}
  backers:
    text: Two neutral states have privately promised to back a complaint by Blue.
    known_to: blue
    helps: [protest]
  veto:
    text: Red holds a veto on the international space council.
    known_to: both
    helps: [cover_story]
    hinders: [protest]
  press_office: {text: The major news agencies trust Blue's press office., known_to: both, helps: [blue_story]}
  engine: {text: Red's main engine ran at double thrust in ground trials., known_to: red, helps: [dash]}
  orbits:
    text: Red knows the SENTINELs' orbits to within ten metres.
    known_to: red
    helps: [dash, dazzle]
  infrared:
    text: Blue's early-warning satellites can spot a hard engine burn.
    known_to: blue
    hinders: [dash]
  laser: {text: Red operates a ground laser that can follow a satellite., known_to: red, helps: [dazzle]}
  cloud: {text: Cloud covers Red's territory for most of this season., known_to: both, hinders: [dazzle]}
  coating: {text: Red's spacecraft are coated in radar-absorbing material., known_to: red, helps: [mask]}
  debris: {text: Old rocket debris litters the SENTINELs' orbit., known_to: both, helps: [mask, decoy]}
  catalogue:
    text: Blue has catalogued every large object in the shell.
    known_to: blue
    hinders: [mask, decoy]
  balloons:
    text: Red's spacecraft carry inflatable decoys that match their radar signature.
    known_to: red
    helps: [decoy]
  dispenser: {text: Red's decoy dispenser jammed in its last test., known_to: red, hinders: [decoy]}
  tanker: {text: Red has a tanker parked in a nearby orbit., known_to: red, helps: [refuel]}
  margin:
    text: Red's engineers loaded more propellant than the mission plan shows.
    known_to: red
    helps: [refuel]
  docking: {text: Red has never docked two spacecraft in orbit., known_to: both, hinders: [refuel]}
  scheduler:
    text: Blue's scheduling server runs software with an unpatched flaw.
    known_to: red
    helps: [drain_isr, learn_isr]
  power_line: {text: A single power line feeds Blue's radar site., known_to: both, helps: [drain_isr]}
  air_gap:
    text: Blue's operations centre is cut off from the internet.
    known_to: both
    hinders: [drain_isr, learn_isr]
  clerk: {text: A clerk in Blue's budget office is in Red's pay., known_to: red, helps: [learn_isr]}
  registered:
    text: Red registered its spacecraft as a science mission before launch.
    known_to: both
    helps: [cover_story]
  caught_lying:
    text: Red was caught lying about a satellite last year.
    known_to: both
    helps: [protest]
    hinders: [cover_story]
  drills: {text: Red's flight controllers drill every week., known_to: red, helps: [red_story]}

# The physics behind the tables. It does not affect play. Windows are in seconds
# from the start: [from, to] for a telescope, and [SENTINEL, from, to] for a radar.
geometry:
  start: '2031-03-10T10:00:00Z'
  turns: 12
  turn_minutes: 1020
  look_minutes: 40
  period_minutes: 95.74
  shadow_km: 5
  close_km: 0.4
  delta_v_m_s: {fuel_unit: 150, shadow: 279.2, close: 2.52, withdraw: 2.52}
  sentinels:
    - object: SENTINEL-1 (99001)
      eclipsed: [2, 5, 8, 11]
      behind_earth:
        SENTINEL-2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-3: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-4: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-5: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-6: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      blind: {eclipse: [8, 11], earth: [3, 6]}
      closed:
        eclipse: [[120000, 121544], [182725, 183600], [303600, 305382], [366564, 367200], [426000, 426026], [487207, 489220], [550402, 550800], [609600, 609864], [671045, 673058], [734239, 734400]]
        earth: [[60615, 61200], [120000, 120141], [181249, 183331], [244438, 244800], [303600, 303964], [365072, 367153], [428261, 428400], [487200, 487787], [548895, 550800], [670800, 671610], [732718, 734400]]
    - object: SENTINEL-2 (99002)
      eclipsed: [3, 6, 9, 11]
      behind_earth:
        SENTINEL-1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-3: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-4: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-5: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-6: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      blind: {eclipse: [3, 6], earth: [9, 12]}
      closed:
        eclipse: [[61124, 61200], [120000, 120587], [181768, 183600], [303600, 304425], [365606, 367200], [487200, 488263], [549444, 550800], [670800, 672100], [733282, 734400]]
        earth: [[59658, 61200], [181200, 182373], [243481, 244800], [364800, 366196], [427304, 428400], [548400, 550019], [611127, 612000], [732000, 733842]]
    - object: SENTINEL-3 (99003)
      eclipsed: [3, 6, 9, 12]
      behind_earth:
        SENTINEL-1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-4: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-5: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-6: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      blind: {eclipse: [9, 12], earth: [1, 4, 7]}
      closed:
        eclipse: [[60166, 61200], [181200, 182824], [244005, 244800], [364800, 366662], [427843, 428400], [487200, 487305], [548487, 550499], [611681, 612000], [670800, 671143], [732324, 734337]]
        earth: [[58800, 60782], [121889, 122400], [181200, 181416], [242523, 244605], [305712, 306000], [364800, 365239], [426346, 428400], [489535, 489600], [548400, 549062], [610169, 612000], [732000, 732884]]
    - object: SENTINEL-4 (99004)
      eclipsed: [1, 4, 7, 10, 12]
      behind_earth:
        SENTINEL-1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-3: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-5: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-6: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      blind: {eclipse: [1, 4, 7], earth: [10]}
      closed:
        eclipse: [[59209, 61200], [181200, 181866], [243047, 244800], [364800, 365704], [426886, 428400], [548400, 549542], [610723, 612000], [732000, 733379]]
        earth: [[58800, 59825], [120932, 122400], [242400, 243647], [304755, 306000], [426000, 427470], [488578, 489600], [609600, 611293], [672401, 673200]]
    - object: SENTINEL-5 (99005)
      eclipsed: [1, 4, 7, 10]
      behind_earth:
        SENTINEL-1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-3: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-4: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-6: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      blind: {eclipse: [7, 10], earth: [2, 5, 8]}
      closed:
        eclipse: [[58800, 60265], [121446, 122400], [242400, 244103], [305284, 306000], [426000, 427941], [489122, 489600], [548400, 548584], [609766, 611779], [672960, 673200], [732000, 732422]]
        earth: [[58800, 58867], [120000, 122056], [183164, 183600], [242400, 242690], [303798, 305879], [366987, 367200], [426000, 426513], [487620, 489600], [609600, 610336], [671443, 673200]]
    - object: SENTINEL-6 (99006)
      eclipsed: [2, 5, 8, 10]
      behind_earth:
        SENTINEL-1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-3: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-4: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-5: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      blind: {eclipse: [2, 5], earth: [8, 11]}
      closed:
        eclipse: [[58800, 59308], [120488, 122400], [242400, 243146], [304327, 306000], [426000, 426984], [488165, 489600], [609600, 610821], [672003, 673200]]
        earth: [[120000, 121099], [182206, 183600], [303600, 304922], [366029, 367200], [487200, 488745], [549852, 550800], [670800, 672568], [733675, 734400]]
  vehicles:
    - object: NOMAD-7 (99007)
      eclipsed: [3, 5, 8, 11]
      behind_earth:
        SENTINEL-3: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-4: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-5: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-6: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      in_view: {North: [3], South: [2, 7, 10]}
      shadow_m_s: [49, 54.8, 142, 279.2, 209.3, 130.3]
    - object: NOMAD-8 (99008)
      eclipsed: [1, 4, 6, 9, 12]
      behind_earth:
        SENTINEL-1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-5: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-6: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      in_view: {North: [1, 4, 7, 10], South: [3, 9, 12]}
      shadow_m_s: [205.3, 126.4, 45, 59.2, 147, 277.2]
    - object: NOMAD-9 (99009)
      eclipsed: [2, 5, 7, 10]
      behind_earth:
        SENTINEL-1: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-2: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-3: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        SENTINEL-4: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      in_view: {North: [3, 8, 11], South: [3, 7, 10]}
      shadow_m_s: [132.2, 222.2, 214.4, 135.5, 54, 45]
  radars:
    - name: North
      latitude: 68
      longitude: 20
      mask_degrees: 5
      passes: [[4, 58809, 59398], [3, 59758, 60342], [2, 60707, 61200], [2, 181200, 181274], [1, 181650, 182222], [6, 182612, 183169], [4, 242519, 242944], [3, 243462, 243872], [2, 244403, 244800], [5, 305094, 305226], [4, 426071, 426507], [3, 426998, 427452], [2, 427926, 428398], [1, 487200, 487386], [6, 487755, 488342], [5, 488703, 489295], [4, 609628, 610220], [3, 610577, 611169], [2, 611528, 612000], [1, 670800, 671029], [6, 671476, 671958], [5, 672422, 672886]]
    - name: South
      latitude: -62
      longitude: 80
      mask_degrees: 5
      passes: [[2, 120299, 120895], [1, 121243, 121845], [6, 122191, 122400], [5, 181411, 181775], [4, 182367, 182684], [3, 183326, 183588], [2, 304345, 304464], [2, 426000, 426184], [1, 426613, 427158], [6, 427556, 428125], [5, 548400, 548883], [4, 549287, 549835], [3, 550219, 550786], [2, 609600, 609902], [1, 610339, 610825], [6, 611292, 611745], [5, 732091, 732593], [4, 733073, 733529], [3, 734066, 734400]]
  conjunctions:
    - {second: 125275, sentinel: 6, object: RSO-3100 (99011), miss_km: 4.6, speed_km_s: 12.47}
    - {second: 259872, sentinel: 4, object: RSO-3137 (99012), miss_km: 1.7, speed_km_s: 8.59}
    - {second: 379657, sentinel: 4, object: RSO-3174 (99013), miss_km: 3.5, speed_km_s: 14.69}
    - {second: 541702, sentinel: 4, object: RSO-3211 (99014), miss_km: 3.3, speed_km_s: 7.32}
    - {second: 613573, sentinel: 3, object: RSO-3248 (99015), miss_km: 5.3, speed_km_s: 12.77}
