# Prose that the model drafts for an umpire to edit, or for a staff's role. Each question brings an
# example of its own, and has no prefix: reading one would take longer than the draft.
version: 1

drafts:
  inject:
    tokens: 70
    idea: space weather, a launch, debris or diplomacy
    ask: "{facts}\nWrite a news bulletin of two sentences about: {idea}"
    example:
      facts: It is turn 2 of 6.
      idea: a rocket failure
      answer: >-
        A commercial rocket broke up shortly after reaching orbit this morning. Operators are
        being warned that new fragments may clutter their tracking data for several days.
  report:
    tokens: 90
    idea: what is known, and what is left to spend
    ask: "{facts}\nWrite a situation report of three sentences, using only these facts. Stress: {idea}"
    example:
      facts: >-
        Green: turn 3 of 4. Stores: 6. Turn 1: Green was ordered to wait. Turn 2: Green was
        ordered to patrol the north. Patrol report: no contact.
      idea: what is known, and what is left to spend
      answer: >-
        It is turn 3 of 4, and we have 6 stores left. We waited on turn 1, and patrolled the north
        on turn 2. The patrol found no contact.
  summary:
    tokens: 120
    idea: what decided the game
    ask: "{facts}\nWrite an after-action summary of three sentences, using only these facts. Stress: {idea}"
    example:
      facts: >-
        Gold's target was the port. Gold reached the port on turn 2. Green made 3 searches, and
        none found a contact. Green never accused. Final score: Green -2.00, Gold +2.00. Gold is ahead.
      idea: what decided the game
      answer: >-
        Gold reached its target, the port, on turn 2. None of Green's 3 searches found it, and
        Green never accused. Gold finished ahead, with +2.00.
  remark:
    tokens: 36
    idea: In your own field, what should I keep in mind about this plan?
    ask: "{facts}\nThe commander asks: {idea}\nAnswer in one short sentence, with no numbers."
    example:
      facts: >-
        You are a signals officer, who keeps us in touch. You have reported: No message has come
        today. The plan: Carry on as before.
      idea: In your own field, what should I keep in mind about this plan?
      answer: Silence may only mean that a message was lost, so it is no sign that all is well.
