version: 1
game: matrix
name: debris
description: A matrix game. A satellite breaks up, and four parties argue over who pays.
turns: 4

situation: |
  Last Tuesday the retired satellite Kestrel broke up in a crowded low orbit. Kestrel was launched
  by Veyra, which had promised to bring it down five years ago. The break-up left about two
  thousand fragments that can be tracked. On Friday a fragment of Kestrel wrecked a broadband
  satellite of Lumen Orbital. Nobody has yet proved why Kestrel broke up.

  Tormark tested a new inspection craft near Kestrel on the day before the break-up. The
  Orbital Liability Treaty makes a state pay for damage in orbit only if it was at fault. A claims
  panel under the treaty can be called by any member state, but not by a company. The panel has
  never finished a case in under a year.

  Lumen Orbital's other satellites must dodge fragments every day, which is using up their fuel.
  Several island nations depend on Lumen Orbital for their only internet link. The press is angry
  about space debris, and is looking for someone to blame. A start-up called Sweepwell has a
  clean-up tug ready to launch, but no customer.

parties:
  Veyra:
    public: |
      Veyra is the state that licenses Lumen Orbital. It runs the best tracking network in the
      world. Its government faces an election in six months.
    briefing: |
      Your engineers warned two years ago that Kestrel's battery might burst. Your tracking records
      show that the inspection craft passed within fifty metres of Kestrel. Your treasury has a
      reserve for emergencies in space.
    aims:
      - Avoid being found at fault for the break-up.
      - Be seen to lead the clean-up.
    score: {public anger: -1, debris risk: -1}
  Tormark:
    public: |
      Tormark is Veyra's rival in space. It chairs the treaty's assembly this year. Many small
      states vote with Tormark, in return for cheap launches.
    briefing: |
      Your inspection craft never touched Kestrel. Your photographs show a swollen battery on
      Kestrel. To publish the photographs would show how good your secret camera is.
    aims:
      - Have Veyra blamed for the debris.
      - Keep your inspection flights free of new rules.
    score: {public anger: 1, tension: -1}
  Lumen Orbital:
    called: Lumen
    public: |
      Lumen Orbital is a company with sixty broadband satellites. It has a spare satellite in
      storage. Its chief executive is a favourite of the press.
    briefing: |
      You have cash for only three more months. Your night shift missed a collision warning six
      hours before the loss. A bank has offered you a loan if the insurer accepts the claim.
    aims:
      - Get paid for the lost satellite soon.
      - Keep your customers connected.
    score: {debris risk: -1}
  Harbour Mutual:
    called: insurer
    public: |
      Harbour Mutual insures Lumen Orbital and half of the other operators in that orbit. Its policy
      does not cover negligence or acts of war. It may inspect the control room logs of any
      customer.
    briefing: |
      Two more losses this year would ruin you. A former Lumen Orbital controller has offered to
      talk to you. Your reinsurers would share the cost of a clean-up.
    aims:
      - Pay as little of Lumen Orbital's claim as you can.
      - Prevent more collisions in that orbit.
    score: {debris risk: -2}

tracks:
  debris risk: {start: 6, about: The danger of another collision.}
  tension: {start: 3, about: Hostility between Veyra and Tormark.}
  public anger: {start: 5, about: Outrage at whoever caused the debris.}

injects:
  2:
    text: A fragment passes close to a crewed station, and its crew takes shelter.
    tracks: {public anger: 1}
  3:
    - text: A solar storm scatters the fragments, and makes them harder to track.
      tracks: {debris risk: 1}
    - text: A reporter has asked your space agency for its files on Kestrel's battery.
      to: Veyra
