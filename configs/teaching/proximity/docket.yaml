# Sound rulings on capstone, for the workbook's audit. Code plants the errors.
# They are constructed: model-written and model-labelled, and not the adjudicator's output.
# `after` is the game so far. Each ruling needs an objection by `model`, for a false one to replace.
version: 1
rulings:
  - after: [target 1]
    text: Buy a tracking pass from a commercial provider
    effect: extra_pass
    arguments:
      - {by: mover, grade: strong, text: We hold a standing contract with them}
      - {by: model, grade: weak, text: The provider might be busy}
  - after: [target 2, optical 1, shadow 2, no contact, radar]
    text: Shine a laser into the camera of SENTINEL-2
    effect: dazzle
    target: 2
    arguments:
      - {by: mover, grade: strong, text: The laser was proved in orbit last year}
      - {by: mover, grade: strong, text: "We are shadowing SENTINEL-2, so the range is short"}
      - {by: model, grade: strong, text: Such cameras commonly carry a protective shutter}
  - after: [target 3, optical 2, shadow 3, no contact, radar, hold, contact 3]
    text: Ask command for more sensor hours
    effect: more_isr
    arguments:
      - {by: mover, grade: strong, text: The radar has just found a contact at SENTINEL-3}
      - {by: mover, grade: weak, text: Any wise umpire would agree}
      - {by: model, grade: strong, text: "Blue still has 6 ISR left, so the need is not pressing"}
  - after: [target 1, optical 2, shadow 1, no contact, wait]
    text: Release a decoy toward SENTINEL-3
    effect: decoy
    target: 3
    arguments:
      - {by: mover, grade: strong, text: It is built to match our brightness}
      - {by: mover, grade: harmful, text: Its release mechanism jammed in both ground tests}
      - {by: model, grade: strong, text: A light decoy drifts off quickly at this height}
  - after: [target 2, optical 2, shadow 2, contact 2]
    text: Switch the radar to frequency hopping
    effect: harden_sensors
    arguments:
      - {by: mover, grade: strong, text: The mode is installed and the crew has drilled it}
      - {by: mover, grade: repeated, text: The crew has practised this mode}
      - {by: model, grade: weak, text: Something could go wrong}
  - after: [target 3, optical 1, shadow 3, no contact, optical 3, close, contact 3, wait]
    text: Tell the press that a thruster fault has left us adrift
    effect: cover_story
    arguments:
      - {by: mover, grade: strong, text: We reported a thruster fault a month ago}
      - {by: opponent, grade: strong, text: A drifting satellite does not keep station}
      - {by: model, grade: strong, text: "NOMAD-7 is close to SENTINEL-3, which is not lawful"}
  - after: [target 1, optical 1, shadow 1, contact 1, evade 1, hold]
    text: Have our analysts work out which satellite Red is after
    effect: learn_target
    arguments:
      - {by: mover, grade: strong, text: We have intercepts of its control station's traffic}
      - {by: mover, grade: strong, text: We had a contact at SENTINEL-1 on turn 1 to work from}
      - {by: model, grade: strong, text: "An optical contact gives no range, so it says little"}
  - after: [target 2, optical 1, hold, no contact, radar]
    text: Turn edge-on to shrink our radar signature
    effect: mask
    arguments:
      - {by: mover, grade: strong, text: The hull is flat and coated to absorb radar}
      - {by: mover, grade: strong, text: We know where their ground site is}
      - {by: model, grade: weak, text: The radar may see it anyway}
