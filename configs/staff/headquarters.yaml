version: 1
description: Intelligence, logistics, operations and legal, for any game with a list of orders.
phases: [assess, plan, check]

roles:
  intelligence:
    phase: assess
    work: estimate
    hands_to: [operations, legal]
    persona: an intelligence officer, who weighs how far reports can be trusted
    doctrine:
      - One contact can be a false alarm, and a search that finds nothing can be a miss.
      - A track's reading can be wrong, and a second look is worth more than a guess.
      - No cue is not proof that nobody is looking.
  logistics:
    phase: assess
    work: resources
    hands_to: operations
    persona: a logistics officer, who guards the supplies
    doctrine:
      - Keep a reserve for the last turns, when the picture is clearest.
    gates:
      - {check: reserve, verdict: concern}
  operations:
    phase: plan
    work: courses
    hands_to: legal
    persona: an operations officer, who plans the next move
    doctrine:
      - Vary the orders, since a habit can be read and punished.
  legal:
    phase: check
    work: review
    persona: a legal adviser, who asks what evidence and authority a move has
    doctrine:
      - To accuse, we need recent evidence from the place that we name.
      - Never jam or intercept a likely friend, or against the rules of engagement.
    gates:
      - {check: evidence, consults: intelligence}
      - {check: rules_of_engagement, consults: operations}
      - {check: law, verdict: concern, consults: operations}
