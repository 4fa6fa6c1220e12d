# What policies say in a run. These are model-written, apart from the adjudicator's examples and
# before any was put to it. About a third of the orders are sloppy on purpose. Do not tune the
# adjudicator on them, and do not drop one because it is misread.
version: 1

# {k} is the SENTINEL's number.
orders:
  wait:
    - Nothing from us this round.
    - We sit this one out and keep our ISR.
    - Leave all the sensors idle for now.
    - No tasking, I want to see what develops.
    - Blue stands pat.
    - Let the turn go by without doing anything.
    - Too early to commit to anything, so we wait.
    - nah, nothing this time
    - just wiat
    - skip our go
  optical:
    - Have SENTINEL-{k} scan its surroundings with the onboard telescope.
    - I want imagery of the space around SENTINEL-{k}.
    - SENTINEL-{k}, check whether anything is keeping you company.
    - Run an optical sweep from SENTINEL-{k}, since it has a clear view.
    - Put the camera on number {k} to work and report back.
    - sentinel {k} have a look round
    - optcal on s{k} pls
  radar:
    - Light up the shell with the ground radar.
    - The site has a pass, so run a full radar sweep.
    - Give me a radar picture of all three birds.
    - Turn the dish on and see who has a neighbour.
    - Go active with the radar, even if Red notices.
    - We spend two ISR on a radar search.
    - Ground station, sweep the whole constellation.
    - radar go
    - do the rader thing
    - ok lets ping em from the ground
  evade:
    - SENTINEL-{k} burns now to shake off any follower.
    - Get SENTINEL-{k} out of there.
    - Use our evasive manoeuvre on SENTINEL-{k}.
    - I don't like this, so shift SENTINEL-{k} to a different orbit.
    - Fire the thrusters on number {k} and open the distance.
    - sentinel {k} dodge!!
    - s{k} run away
  accuse:
    - We formally charge Red with a close approach to SENTINEL-{k}.
    - Go public and name Red for crowding SENTINEL-{k}.
    - I am making the call, NOMAD-7 is right on top of SENTINEL-{k}.
    - Attribute the approach on SENTINEL-{k} to Red and end this.
    - Lodge the accusation over SENTINEL-{k}.
    - acuse them, its sentinel {k}
    - gotcha, calling red out on {k}
  hold:
    - NOMAD-7 stays exactly where it is.
    - No burn this turn, we save the propellant.
    - Keep station and stay quiet.
    - We coast for another orbit.
    - Patience. Maintain the present position.
    - Leave the thrusters off.
    - Red makes no change.
    - stay put lol
    - dont do anythin
    - nomad stays wher it is
  shadow:
    - Slip in behind SENTINEL-{k} and trail it from a few kilometres.
    - Start following SENTINEL-{k} at a lawful distance.
    - Match orbits with SENTINEL-{k}, about 10 km back.
    - Leave the hiding place and take up a loose escort on SENTINEL-{k}.
    - NOMAD-7 begins to shadow number {k}.
    - go tail s{k}
    - folow sentinel {k} but not too near
  close:
    - Move in to 200 metres.
    - Now we make the final approach.
    - Close the gap and park right beside it.
    - Take NOMAD-7 in for a point-blank inspection.
    - Burn two fuel and get inside half a kilometre.
    - Time to go in tight on the satellite we are following.
    - Press the approach all the way.
    - get in realy close
    - go in go in
    - snuggle up to it
  withdraw:
    - Ease back one step.
    - Open the range before they spot us.
    - NOMAD-7 pulls away from the SENTINEL.
    - This is getting risky, so fall back.
    - Put some distance between us and them.
    - Disengage for now.
    - Burn to increase the separation.
    - back off a bit
    - retreet
    - lets get outta here
  hold ecm:
    - Stay on station and jam that radar.
    - No manoeuvre, but switch the ECM on.
    - We keep our place and blanket the sweep with noise.
    - Countermeasures up, thrusters off.
    - dont move, jammer on
    - sit + jam
  shadow ecm:
    - Begin trailing SENTINEL-{k} while we jam the radar.
    - With ECM running, take up a position a few kilometres behind SENTINEL-{k}.
    - tail s{k} n jam
  close ecm:
    - Go in to 300 metres under cover of jamming.
    - Make the close approach with the ECM active.
    - Jam the sweep and move right alongside.
    - Countermeasures on, then close in.
    - jam n get close
    - go in tight w/ ecm
  withdraw ecm:
    - Back away and jam the radar as we go.
    - Pull out to shadowing range with ECM on.
    - Cover the retreat with jamming.
    - Countermeasures on, and open the distance.
    - back off + jammer
    - jam and bail

# One with an argument and one without, for each effect. None names a SENTINEL, so the adjudicator
# aims it from the side's own view.
exceptions:
  extra_pass:
    - Rent an hour on a commercial telescope network, because we already have an account with them.
    - can our allies share their tracking data
  harden_sensors:
    - Reprogram the radar with an anti-jam waveform, since the engineers tested it last month.
    - shield our sensors against interference
  more_isr:
    - Ask headquarters to top up our collection budget, because the quarter's reserve is untouched.
    - scrounge some extra isr off the brass
  drain_fuel:
    - Break into Red's command uplink and make NOMAD-7 vent propellant, since its encryption is old.
    - hack nomad so it wastes its fuel
  learn_target:
    - Task signals intelligence to find out which satellite Red wants, as we have a listening post near their control centre.
    - get a spy to tell us their target
  extra_burn:
    - Dip into the deorbit propellant for an emergency dodge, because the tanks were loaded with a margin.
    - squeeze one more burn out of the reserve tank
  protest:
    - Send Red a formal diplomatic note about reckless flying, since three allies will sign it with us.
    - complain about them at the UN
  blue_story:
    - Publish a statement that the constellation is healthy, because reporters have been asking.
    - give the ops crew a pep talk
  dash:
    - Skip the shadowing phase and sprint straight to the target on one long burn, since the engine is rated for it.
    - floor it, direct intercept right now
  dazzle:
    - Aim our laser at the SENTINEL's optics to wash out its images, because we know where it points.
    - blind their camera
  mask:
    - Fold the solar arrays to cut our radar return, since the batteries are fully charged.
    - hide from the radar among some space junk
  decoy:
    - Release an inflatable replica to draw their attention, because it has the same brightness as us.
    - toss out a fake satellite
  refuel:
    - Meet our orbital tanker and take on propellant, since it is parked in the same plane.
    - get us more fuel from somewhere
  drain_isr:
    - Plant ransomware in Blue's tasking system, because a contractor left us a way in.
    - ddos their ground station
  learn_isr:
    - Tap Blue's scheduling traffic to see how much ISR remains, since they send it unencrypted.
    - have our mole check blues budget
  cover_story:
    - Announce that NOMAD-7 is testing debris removal, because we registered it as a research craft.
    - tell the media its just a weather sat
  red_story:
    - Recalibrate the star trackers, since the routine check is due.
    - send the boss a status update
