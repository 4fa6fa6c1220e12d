# The names, budgets, chances and payoffs of `inspector`. All of it is fictional. `scenario build`
# adds the windows and the costs of manoeuvres. Every signed number is a payoff to Red, Torvania.
version: 1
extends: capstone
turns: 5

blue:
  name: Veldmark
  briefing: >-
    You run Veldmark's space operations centre. Torvania's inspector, Magpie, has been drifting
    along the geostationary belt toward three commercial satellites that carry your telescopes.
    Two have owners at home. The third, Foxglove, is a neutral operator's, and you have promised
    to guard it. Magpie may lawfully loiter 20 to 40 km from any of them. Within 10 km it can
    listen to their uplinks. Catch it there or keep it away, but a false accusation will cost you
    the neutrals' trust.
  isr: 5
  sentinels:
    - {name: Larkspur, owner: Hearthline Broadcasting of Veldmark}
    - {name: Marigold, owner: Quillmere Data of Veldmark, value: 1.25}
    - {name: Foxglove, owner: the neutral operator Ondessa Maritime, value: 1.5}
  # Kilometres apart, two objects give two returns, so being close hides nothing from the radar.
  radar: {shadowing: 0.7, close: 0.7, ecm_factor: 0.5}
  evade: {payoff: 0.15}
  accuse: {close: -3, elsewhere: 3}

red:
  name: Torvania
  briefing: >-
    You fly Magpie, which Torvania has registered as a servicing demonstrator. Your real task is
    to listen to the uplink of one commercial satellite, and that is best done from within 10 km,
    where you may not lawfully be. Loitering 20 to 40 km away is lawful, and still tells you
    something. Veldmark's deep-space radar always has the satellites in view, but Veldmark can
    pay for only two searches. Time at the neutral Foxglove is worth the most. Do not be caught close.
  fuel: 6
  vehicles: [Magpie]
  ecm: {payoff: -0.1}

score: {shadowing_target: 0.3}

# The rest of the capstone's effects and facts are inherited, under the names above.
# The costs are those that `ssa-wargame scenario costs inspector` works out.
effects:
  more_isr: {cost: 1}
  dash: {cost: 4}
  decoy: {cost: 3}
  refuel: {cost: 1}
  extra_pass:
    examples:
      - Pay a private company to observe the belt for us
      - Request observations from a partner nation's telescope network
      - Borrow time on a university's telescope
      - Ask the neutral operator what its own trackers have seen
  extra_burn:
    examples:
      - Spend the fuel kept for the graveyard orbit on one more manoeuvre
      - Ask the owner to bring its next station-keeping burn forward
  dazzle:
    examples:
      - Shine our ranging laser into the camera of Larkspur
      - Keep the Sun behind us so that glare washes out their optics
      - Jam the image downlink of Foxglove
  mask:
    cost: 1
    examples:
      - Turn edge-on to shrink our radar signature
      - Drift alongside a dead satellite and pass for it
      - Manoeuvre only while their radar is tracking something else

facts:
  allied_radar: {text: An allied nation's observatory can see the three satellites on every clear night.}
  neutral_trackers: {text: Ondessa Maritime has offered Veldmark the data from its own tracking telescope., known_to: blue, helps: [extra_pass]}
  defector: {text: A former planner of Magpie's mission has defected to Veldmark.}
  need_to_know: {text: Only four officers in Torvania know which satellite is the target.}
  engine: {text: Magpie's main engine ran at double thrust in ground trials.}
  minister: {text: Veldmark's defence minister has publicly promised to protect the three satellites.}
  navigation: {text: Magpie finds its position from ranging tones that are easy to spoof.}
  disposal: {text: Each satellite keeps a reserve of propellant for its move to the graveyard orbit.}
  customers: {text: The satellites' owners must pay their customers for every outage that a manoeuvre causes., known_to: both, hinders: [extra_burn]}
  treaty: {text: Torvania has signed a treaty that forbids unannounced approaches within 10 km.}
  distress_calls: {text: Foxglove carries the distress calls of ships from forty neutral states., known_to: both, helps: [protest], hinders: [cover_story]}
  orbits: {text: The owners publish their satellites' orbits and station-keeping plans., known_to: both}
  infrared: {text: Veldmark's observatories can spot the plume of a hard engine burn.}
  laser: {text: Magpie carries a ranging laser that can follow a satellite's camera.}
  cloud: null
  wobble: {text: A worn reaction wheel keeps Magpie from pointing steadily., known_to: red, hinders: [dazzle]}
  coating: {text: Magpie is coated in radar-absorbing material.}
  debris: {text: Dead satellites drift through this part of the geostationary belt.}
  catalogue: {text: Veldmark has catalogued every large object in this part of the geostationary belt.}
  balloons: {text: Magpie carries inflatable decoys that match its radar signature.}
  tanker: {text: Torvania has a tanker parked just above the geostationary belt.}
  registered: {text: Torvania registered Magpie as a servicing demonstrator before launch.}
