version: 1
game: matrix
name: fishery
description: A matrix game. Two coasts quarrel over a failing fishing ground, and have patrol boats.
turns: 4

situation: |
  The Grey Bank is a fishing ground between the island of Skerra and the mainland state of Morvane.
  Catches of herring on the Grey Bank have halved in five years. Last month Skerra closed the bank
  to foreign boats. Morvane's trawlers have ignored the closure. On Monday a Skerran patrol boat cut
  the nets of a trawler, and a deckhand was hurt.

  An old treaty gives both coasts the right to fish on the bank. The Sea Court can order a pause in
  fishing if either state asks for one. Skerra sells nearly all of its fish through Morvane's
  markets. The herring come to the bank to spawn in six weeks. Supermarkets have begun to refuse
  fish that has no green label.

parties:
  Skerra:
    public: |
      Skerra is a small island state where one job in three depends on fishing. Its crews know the
      bank's fogs and shoals better than anyone. Foreign newspapers see it as the underdog.
    briefing: |
      Your own boats have been landing more than their quota. A distant importer has offered to buy
      your whole catch. You have film of a trawler ramming your patrol boat first.
    aims:
      - Keep foreign trawlers off the Grey Bank.
      - Keep a market for your fish.
    score: {herring stock: 1, tension: -1}
  Morvane:
    public: |
      Morvane is a large state with a strong navy. Its government needs the votes of the fishing
      towns. It has the best maritime lawyers in the region.
    briefing: |
      Your treasury has set money aside to buy out old trawlers. Your admirals do not want a fight
      with a small neighbour. You want Skerra's consent to a wind farm near the bank.
    aims:
      - Get the Grey Bank reopened to your trawlers.
      - Settle the quarrel before it costs you votes.
    score: {tension: -1}
  Trawler Union:
    called: union
    public: |
      The Trawler Union speaks for Morvane's four thousand fishing crew. It shut Morvane's largest
      port for a week in its last strike.
    briefing: |
      Your strike fund would last a month. Half of your skippers are deep in debt, and would gladly
      sell their boats. The injured deckhand is willing to speak on television.
    aims:
      - Protect your members' incomes.
      - Get protection for your crews at sea.
  Ocean Trust:
    called: Trust
    public: |
      The Ocean Trust is a charity that awards the green label. It owns a research ship. It has a
      million supporters in Morvane.
    briefing: |
      Your unpublished survey shows that the herring will collapse within two years. A rich donor
      would pay crews to stay in port during the spawning.
    aims:
      - Stop the fishing while the herring spawn.
      - Get both coasts to accept limits that scientists set.
    score: {herring stock: 2}

tracks:
  herring stock: {start: 40, max: 100, step: 5, about: How many herring are left on the bank.}
  tension: {start: 5, about: Hostility between Skerra and Morvane.}

forces:
  Island Patrol: {party: Skerra, strength: 8, quality: 1.5}
  Coastal Squadron: {party: Morvane, strength: 12}
combat: {law: square, breaks_at: 0.25}

injects:
  2:
    text: Trawlers land a record catch of young herring.
    tracks: {herring stock: -5}
  4: A gale keeps every boat in port for a week.
