version: 1
about: How well the adjudicator reads and rules, and the say that two models earn
page: qualification.md
seconds: 6000
commands:
  - ssa-wargame qualify --backend embedded --baseline 0 --fit none
  - ssa-wargame qualify --backend embedded --baseline 0 --split dev
  - ssa-wargame qualify --backend embedded --baseline 0 --split dev --model ibm-granite/granite-3.3-2b-instruct
small:
  - ssa-wargame qualify --backend embedded --model HuggingFaceTB/SmolLM2-135M-Instruct --split dev --moves 3 --baseline 0
