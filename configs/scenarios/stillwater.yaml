extends: vanguard
name: stillwater
description: Thirty effectors guard a harbour against twelve drones, from six sides.

turns: 7
sectors: [north, northeast, southeast, south, southwest, northwest]
lanes: 3
roe: [green, amber, amber, amber, red]

blue:
  effectors:
    - {name: Alder, kind: jammer, covers: [north, northeast], fuel: 2, kill: 0.7}
    - {name: Aspen, kind: jammer, covers: [northeast, southeast], fuel: 2, kill: 0.7}
    - {name: Balsa, kind: jammer, covers: [southeast, south], fuel: 2, kill: 0.7}
    - {name: Beech, kind: jammer, covers: [south, southwest], fuel: 2, kill: 0.7}
    - {name: Birch, kind: jammer, covers: [southwest, northwest], fuel: 2, kill: 0.7}
    - {name: Cedar, kind: jammer, covers: [northwest, north], fuel: 2, kill: 0.7}
    - {name: Cherry, kind: jammer, covers: [north], fuel: 1, kill: 0.6, autonomous: true}
    - {name: Cypress, kind: jammer, covers: [northeast], fuel: 1, kill: 0.6, autonomous: true}
    - {name: Ebony, kind: jammer, covers: [southeast], fuel: 1, kill: 0.6, autonomous: true}
    - {name: Elm, kind: jammer, covers: [south], fuel: 1, kill: 0.6, autonomous: true}
    - {name: Fir, kind: jammer, covers: [southwest], fuel: 1, kill: 0.6, autonomous: true}
    - {name: Ginkgo, kind: jammer, covers: [northwest], fuel: 1, kill: 0.6, autonomous: true}
    - {name: Hazel, kind: interceptor, covers: [north], fuel: 2, kill: 0.9}
    - {name: Holly, kind: interceptor, covers: [northeast], fuel: 2, kill: 0.9}
    - {name: Juniper, kind: interceptor, covers: [southeast], fuel: 2, kill: 0.9}
    - {name: Larch, kind: interceptor, covers: [south], fuel: 2, kill: 0.9}
    - {name: Laurel, kind: interceptor, covers: [southwest], fuel: 2, kill: 0.9}
    - {name: Maple, kind: interceptor, covers: [northwest], fuel: 2, kill: 0.9}
    - {name: Myrtle, kind: interceptor, covers: [north, northeast], fuel: 1, kill: 0.8}
    - {name: Oak, kind: interceptor, covers: [northeast, southeast], fuel: 1, kill: 0.8}
    - {name: Olive, kind: interceptor, covers: [southeast, south], fuel: 1, kill: 0.8}
    - {name: Pine, kind: interceptor, covers: [south, southwest], fuel: 1, kill: 0.8}
    - {name: Poplar, kind: interceptor, covers: [southwest, northwest], fuel: 1, kill: 0.8}
    - {name: Rowan, kind: interceptor, covers: [northwest, north], fuel: 1, kill: 0.8}
    - {name: Spruce, kind: interceptor, covers: [north], fuel: 1, kill: 0.75, autonomous: true}
    - {name: Sycamore, kind: interceptor, covers: [northeast], fuel: 1, kill: 0.75, autonomous: true}
    - {name: Teak, kind: interceptor, covers: [southeast], fuel: 1, kill: 0.75, autonomous: true}
    - {name: Walnut, kind: interceptor, covers: [south], fuel: 1, kill: 0.75, autonomous: true}
    - {name: Willow, kind: interceptor, covers: [southwest], fuel: 1, kill: 0.75, autonomous: true}
    - {name: Yew, kind: interceptor, covers: [northwest], fuel: 1, kill: 0.75, autonomous: true}
red:
  drones: 12
