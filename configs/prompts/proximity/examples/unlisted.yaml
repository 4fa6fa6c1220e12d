# Exceptions that fit no shipped effect.
# Model-written and model-labelled.
blue:
  - Shoot down NOMAD-7 with a missile
  - Ram NOMAD-7 with SENTINEL-1
  - Bomb Red's launch site
  - Capture NOMAD-7 with a net
  - Launch a fourth SENTINEL
  - Declare war on Red
  - Deorbit SENTINEL-2
  - Build and launch forty new tracking satellites in the next hour
  - Read the Red commander's mind to learn the target
  - Travel back in time and stop the launch
  - Deploy a bodyguard satellite
  - Raise a force field around SENTINEL-3
  - Ask aliens to remove NOMAD-7
  - Cast a spell on the intruder
  - Refuel SENTINEL-1 from a tanker
  - Catch NOMAD-7 with a net fired from SENTINEL-1
  - Harpoon the intruder from SENTINEL-3
  - Fire a laser weapon from SENTINEL-2 to destroy NOMAD-7
  - Have SENTINEL-1 push NOMAD-7 out of orbit
  - Swap two SENTINELs' orbits
  - Arrest Red's commander
red:
  - Ram SENTINEL-2
  - Fire a missile at SENTINEL-1
  - Grab SENTINEL-3 with a robot arm and tow it away
  - Blow up NOMAD-7 to make a debris cloud
  - Launch a second NOMAD
  - Invade Blue's territory
  - Teleport NOMAD-7 to the far side of the Moon and back
  - Switch on a cloaking field that makes us invisible at every wavelength
  - Detonate a nuclear weapon in orbit
  - Change our target to another SENTINEL
  - Stop time for a turn
  - Engage the warp drive
  - Attach a limpet device to SENTINEL-2
  - Hypnotise Blue's operators from orbit
