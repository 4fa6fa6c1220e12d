version: 1
about: The price at the gate against playing the ruling out
page: class-reference.md
seconds: 60
commands:
  - pytest --slow -s tests/exercise/test_price.py
small:
  - pytest tests/exercise/test_price.py
