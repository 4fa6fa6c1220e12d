version: 1
game: smugglers
name: three-nights
description: A customs cutter guards three coves against a smugglers' boat.

blue:
  name: Customs
  briefing: You have fuel for two patrols in three nights. Catch the boat, or keep it from landing.
red:
  name: Smugglers
  briefing: You have two loads, and three nights to land them. Do not be caught.

turns: 3
coves:
  - {name: Gull Bay, worth: 1}
  - {name: Seal Rock, worth: 2}
  - {name: Old Pier, worth: 3}

effects:
  more_fuel:
    side: blue
    summary: obtain more fuel for the cutter
    cost: 0
    base_rate: 42
    cap: 1
    success: {kind: gain, amount: 2, text: Customs gains 2 fuel}
    examples:
      - Borrow diesel from the lifeboat station
      - Ask headquarters for a larger fuel allowance
      - Fill the tanks at the fishing harbour
  more_cargo:
    side: red
    summary: obtain another load of cargo
    cost: 0
    base_rate: 58
    cap: 1
    success: {kind: gain, amount: 1, text: the Smugglers gain 1 load}
    examples:
      - Meet a freighter offshore and take on more crates
      - Buy more goods from our supplier
      - Fetch the barrels that we hid last month

facts:
  depot: {text: The lifeboat station keeps spare diesel., known_to: both, helps: [more_fuel]}
  debt: {text: We owe our supplier money., known_to: red, hinders: [more_cargo]}
