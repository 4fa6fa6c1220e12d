version: 1
about: A class under load, and the time of a price; asks the model
page: class-reference.md
seconds: 420
commands:
  - ssa-wargame bench price
  - ssa-wargame bench class
  - ssa-wargame bench class --games 200
  - ssa-wargame bench class --rush
small:
  - ssa-wargame bench price --scenario drill
  - ssa-wargame bench class --games 2 --seconds 2 --think 0.1 --no-busy
