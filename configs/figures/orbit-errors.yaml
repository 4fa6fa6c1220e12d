version: 1
about: Pass times and transfers against independent methods
page: orbits.md
seconds: 20
commands:
  - pytest tests/envs/orbits/test_transfers.py -rP
  - pytest tests/envs/orbits/test_windows.py -rP
