version: 1
about: The time to train the adapter
page: adjudicator.md
seconds: 1500
commands:
  - ssa-wargame adapt --out adapter.safetensors
small:
  - ssa-wargame adapt --out adapter.safetensors --passes 1
