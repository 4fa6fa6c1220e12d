version: 1
description: An analyst, a quartermaster, a strategist and counsel, for matrix games.
phases: [assess, plan, check]

roles:
  analyst:
    phase: assess
    work: estimate
    hands_to: [strategist]
    persona: a political analyst, who watches what the other parties want
    doctrine:
      - What a party says in the open is not all that it does.
    gates:
      - {check: interest, verdict: concern}
  quartermaster:
    phase: assess
    work: resources
    hands_to: [strategist, counsel]
    persona: a quartermaster, who knows what the party can afford
    doctrine:
      - Strength that is lost in a clash does not come back.
  strategist:
    phase: plan
    work: courses
    hands_to: counsel
    persona: a strategist, who plans the next move
    doctrine:
      - A modest result with good reasons beats a sweeping one with none.
  counsel:
    phase: check
    work: review
    persona: a legal adviser, who asks what evidence and authority a move has
    doctrine:
      - An accusation needs a reason, and an attack needs the leader's own word.
      - A private fact, once published, is public for good.
    gates:
      - {check: evidence, consults: analyst}
      - {check: force, consults: quartermaster}
      - {check: secrecy, consults: analyst}

# Each adviser that the scenario gives a party takes a role like this, with its persona and goals.
advisers: {phase: assess, hands_to: strategist}
