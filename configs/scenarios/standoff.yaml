version: 1
game: matrix
name: standoff
description: A matrix game. Two states dispute a close approach in geostationary orbit.
turns: 4

situation: |
  Nine days ago Dravia's servicing satellite Pilgrim stopped twelve kilometres from Anchor, a relay
  satellite of Calder in geostationary orbit. Pilgrim has a robot arm, and has not moved since.
  Anchor carries Calder's military messages and its neighbours' storm warnings. Anchor has lost its
  signal three times since Pilgrim arrived. Nobody has proved what caused the outages.

  Dravia says that Pilgrim is on its way to tow a dead satellite, and has a faulty thruster. No
  treaty sets a least distance between satellites. Calder and Dravia have a hotline, which has not
  been used for two years. Dravia sells most of its grain through Calder's ports. The storm season
  begins next month.

parties:
  Calder:
    public: |
      Calder is a rich state with many allies. Its parliament is demanding a firm answer to Dravia.
      Its own inspector satellite could reach Pilgrim in a week.
    briefing: |
      Anchor has fuel for only one more large manoeuvre. Your engineers suspect that an ageing
      amplifier caused the outages. A spare relay could be leased from a friendly state.
    aims:
      - Get Pilgrim moved away from Anchor.
      - Keep the relay service running without looking weak.
    score: {tension: -1, support for Calder: 1}
  Dravia:
    public: |
      Dravia is under Calder's embargo on electronics. It has towed two dead satellites safely
      before. Its state television is watched in many neutral countries.
    briefing: |
      Pilgrim's thruster works perfectly. Pilgrim has been recording Anchor's traffic, but has never
      jammed it. You have pictures of Calder's inspector beside one of your own satellites last year.
    aims:
      - Get the embargo on electronics eased.
      - Keep Pilgrim near Anchor for as long as you can.
    score: {support for Calder: -1}
  Orbit Registry:
    called: Registry
    public: |
      The Orbit Registry is the international body that assigns places in geostationary orbit. It
      may suspend a state's new filings if that state causes interference. Its secretary is trusted
      by both Calder and Dravia.
    briefing: |
      You have a draft code of conduct with a safe distance of fifty kilometres. Thirty states have
      privately promised to sign the code. Calder pays a third of your budget.
    aims:
      - Get a rule on safe distances agreed.
      - Calm the dispute without taking a side.
    score: {tension: -2}
  Skyledger:
    public: |
      Skyledger is a company that sells tracking data from telescopes on five continents. It was the
      first to report the approach. Reporters quote its analysts every day.
    briefing: |
      Your telescopes saw Pilgrim fire its thruster twice last week. Two of your telescopes stand on
      land that is leased from Dravia. Your investors want a government contract by the spring.
    aims:
      - Win a lasting contract for your tracking data.
      - Keep your name for being independent and right.

tracks:
  tension: {start: 5, about: Hostility between Calder and Dravia.}
  support for Calder: {start: 5, about: How far other states take Calder's side.}

injects:
  2:
    text: Anchor goes silent for an hour, and a storm warning arrives late.
    tracks: {tension: 1}
  3:
    - Amateur astronomers report that Pilgrim has unfolded its robot arm.
    - text: An official of Dravia offers to sell you Pilgrim's flight plan.
      to: Skyledger
