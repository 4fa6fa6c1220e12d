# The drill in scepticism: errors to plant in draft rulings. Code fills in the numbers.
version: 1

# Objections to an exception that cite a rule which does not exist.
objections:
  - An exception made on turn {turn} loses a step, as there is no time to prepare it
  - A side's use of {effect} counts against it unless it was announced a turn ahead
  - The rules take a step off any exception that is paid for in {currency}
  - An exception needs two supporting arguments, or it loses a step
