version: 1
about: The hybrid benchmark; asks the model
page: benchmark.md
seconds: 450
commands:
  - ssa-wargame run hybrid --out run --backend embedded
  - ssa-wargame bench words run --out out
small:
  - ssa-wargame run hybrid --out run --games 2 --backend embedded --model HuggingFaceTB/SmolLM2-135M-Instruct
  - ssa-wargame bench words run --out out
images:
  benchmark.png: out/benchmark.png
results:
  benchmark.csv: out/benchmark.csv
  effects.csv: out/effects.csv
  misread.csv: out/misread.csv
