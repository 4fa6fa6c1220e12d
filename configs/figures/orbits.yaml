version: 1
about: The campaign's windows, and relative motion in the Hill frame
page: orbits.md
seconds: 3
commands:
  - ssa-wargame scenario draw campaign
images:
  campaign-timeline.svg: campaign-timeline.svg
  campaign-hill.svg: campaign-hill.svg
