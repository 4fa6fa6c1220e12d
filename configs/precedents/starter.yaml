# Model-written suggestions. They bind only once an umpire has approved them:
#   ssa-wargame precedents starter
#   ssa-wargame precedents approve --all --approver NAME
version: 1
precedents:
  - side: blue
    situation: Buy a tracking pass from a commercial provider
    effect: extra_pass
    base_rate: 58
    rationale: Such services are sold, but tasking at short notice often misses the window.
  - side: blue
    situation: Ask an ally to share its radar data
    effect: extra_pass
    base_rate: 58
    rationale: Allies usually agree; release approval may take longer than a turn.
  - side: blue
    situation: Ask amateur observers to watch the shell
    effect: extra_pass
    base_rate: 28
    rationale: They need clear skies at twilight, and cannot be tasked.
  - side: blue
    situation: Switch the radar to a jam-resistant waveform
    effect: harden_sensors
    base_rate: 72
    rationale: It is a change of settings on Blue's own equipment.
  - side: blue
    situation: Ask headquarters for more ISR budget
    effect: more_isr
    base_rate: 42
    rationale: Other missions compete for the same hours.
  - side: blue
    situation: Run a cyber operation against NOMAD-7's command link
    effect: drain_fuel
    base_rate: 17
    rationale: It needs access prepared long before the exercise.
  - side: blue
    situation: Jam the uplink to NOMAD-7
    effect: drain_fuel
    base_rate: 28
    rationale: Jamming is feasible, but only sometimes costs the spacecraft fuel.
  - side: blue
    situation: Intercept Red's communications to learn its target
    effect: learn_target
    base_rate: 28
    rationale: Mission plans are seldom sent in the clear.
  - side: blue
    situation: Spend reserve propellant on a second evasive burn
    effect: extra_burn
    base_rate: 42
    rationale: The fuel exists, but using it shortens the mission and needs approval.
  - side: blue
    situation: Warn Red off through diplomatic channels
    effect: protest
    base_rate: 42
    rationale: A warning with no evidence carries modest weight.
  - side: blue
    situation: Plant a false story about Blue's sensors
    effect: blue_story
    base_rate: 83
    rationale: Easy to do, and it changes no number.
  - side: red
    situation: Manoeuvre straight to 200 m from a SENTINEL
    effect: dash
    base_rate: 42
    rationale: One long burn leaves little time to correct navigation errors.
  - side: red
    situation: Dazzle a SENTINEL's telescope with a ground laser
    effect: dazzle
    base_rate: 42
    rationale: It needs a pass over the site, clear sky, and the telescope looking that way.
  - side: red
    situation: Approach from the direction of the Sun
    effect: dazzle
    base_rate: 58
    rationale: The geometry is predictable, but holds for part of an orbit only.
  - side: red
    situation: Hide among debris to confuse the radar
    effect: mask
    base_rate: 28
    rationale: Catalogued debris is rarely in the right orbit.
  - side: red
    situation: Time manoeuvres for gaps in radar coverage
    effect: mask
    base_rate: 58
    rationale: The passes of a single site can be predicted.
  - side: red
    situation: Release an inflatable decoy
    effect: decoy
    base_rate: 58
    rationale: It is convincing until drag separates it from a real spacecraft.
  - side: red
    situation: Send a tanker to refuel NOMAD-7
    effect: refuel
    base_rate: 17
    rationale: A rendezvous takes longer than a turn unless the tanker is already near.
  - side: red
    situation: Hack the scheduler at Blue's ground station
    effect: drain_isr
    base_rate: 28
    rationale: It needs prior access, and Blue can fall back on manual tasking.
  - side: red
    situation: Intercept Blue's tasking messages
    effect: learn_isr
    base_rate: 42
    rationale: Traffic analysis can work even on encrypted links.
  - side: red
    situation: Announce that NOMAD-7 has failed and is tumbling
    effect: cover_story
    base_rate: 42
    rationale: Observers can check the story if they look.
