version: 1
about: How well the model reads and rules; the second needs smollm2:1.7b on Ollama
page: qualification.md
seconds: 4800
commands:
  - ssa-wargame qualify --backend embedded --baseline 0
  - ssa-wargame qualify --backend embedded --baseline 0 --split dev
  - ssa-wargame qualify --backend ollama --model smollm2:1.7b --moves 10 --baseline 10
small:
  - ssa-wargame qualify --backend embedded --model HuggingFaceTB/SmolLM2-135M-Instruct --split dev --moves 3 --baseline 0
