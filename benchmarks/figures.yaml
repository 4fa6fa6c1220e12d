# What `python -m benchmarks figures` remakes. `Figure` in figures.py explains the keys.

adapter:
  about: The time to train the adapter
  seconds: 1500
  commands:
    - ssa-wargame adapt --out adapter.safetensors
  small:
    - ssa-wargame adapt --out adapter.safetensors --passes 1

advice:
  about: How soon the advice service replies while it solves; needs mosquitto
  seconds: 65
  commands:
    - python -m benchmarks advice
  small:
    - python -m benchmarks advice --seconds 1

assets:
  about: The cost of a step by the number of assets
  seconds: 20
  commands:
    - python -m benchmarks assets
  small:
    - python -m benchmarks assets --seconds 0

baselines:
  about: Each built-in agent's exploitability
  seconds: 240
  commands:
    - ssa-wargame baselines --out out
    - ssa-wargame evaluate random --scenario skirmish
    - ssa-wargame evaluate doctrine --scenario skirmish
    - ssa-wargame evaluate random --scenario capstone
    - ssa-wargame evaluate doctrine --scenario capstone
    - ssa-wargame evaluate openspiel-cfr+ --scenario skirmish
  small:
    - ssa-wargame baselines --out out --ppo ppo-smoke --cfr-iterations 5

campaign-seat:
  about: The picture of Red's seat in the campaign, shared with a partner; needs Chromium and playwright
  seconds: 15
  commands:
    - >-
      python -m benchmarks.screenshots campaign-seat.png --scenario campaign --side red
      --opponent doctrine --command NOMAD-7,NOMAD-9 --order "shadow 6, hold"
      --order "NOMAD-9 shadows SENTINEL-5" --seed 3 --height 890
  images:
    campaign-seat.png: campaign-seat.png

cards:
  about: The catalogue's costs, a card's price, and solving with lost reports
  seconds: 900
  commands:
    - ssa-wargame scenario costs
    - ssa-wargame price extra_pass --scenario skirmish
    - ssa-wargame solve capstone+light --no-save --json
    - ssa-wargame solve capstone+heavy --no-save --json
    - ssa-wargame evaluate cfr --scenario capstone+light --carry --json
    - ssa-wargame evaluate cfr --scenario capstone+heavy --carry --json
    - ssa-wargame evaluate mmd --scenario capstone+light --carry --json
    - ssa-wargame evaluate mmd --scenario capstone+heavy --carry --json
  small:
    - ssa-wargame scenario costs --turns 1
    - ssa-wargame price extra_pass --scenario drill
    - ssa-wargame evaluate cfr --scenario drill+heavy --carry --json

drone-solvers:
  about: The counter-drone game's solvers, on Kuhn poker and tripwire
  seconds: 200
  commands:
    - python -m benchmarks drone-sampling
    - python -m benchmarks drone-solvers
  small:
    - python -m benchmarks drone-sampling --seeds 3 --seconds 0

drone-study:
  about: The counter-drone game's agents, responses and convergence
  seconds: 750
  commands:
    - ssa-wargame run drone-grid --out grid
    - ssa-wargame compare grid --by agent
    - ssa-wargame run drone-responses --out responses
    - ssa-wargame run drone-convergence --out convergence
  small:
    - ssa-wargame run drone-grid --games 2 --out grid

elements:
  about: The time to pick objects from 30,000, in each format
  seconds: 40
  commands:
    - python -m benchmarks orbits
  small:
    - python -m benchmarks orbits --objects 100

check:
  about: What each order is worth on capstone and inspector
  seconds: 180
  commands:
    - ssa-wargame scenario check capstone
    - ssa-wargame scenario check inspector
  small:
    - ssa-wargame scenario check drill

class:
  about: A class under load; asks the model
  seconds: 420
  commands:
    - python -m benchmarks class-load
    - python -m benchmarks class-load --games 200
    - python -m benchmarks class-rush
  small:
    - python -m benchmarks class-load --games 2 --seconds 2 --think 0.1 --no-busy

environments:
  about: Steps a second, beside tic-tac-toe and Leduc poker
  seconds: 80
  commands:
    - python -m benchmarks environments
    - python -m benchmarks environments --same-sampler
    - python -m benchmarks environments --scenario campaign --by-asset
  small:
    - python -m benchmarks environments --scenario drill --games 64 --seconds 0.1

forces:
  about: The shipped forces, alone and under exceptions
  seconds: 120
  commands:
    - ssa-wargame evaluate mmd --json
    - ssa-wargame evaluate mmd-medium --json
    - ssa-wargame evaluate mmd-easy --json
    - ssa-wargame evaluate doctrine --json
    - python -m benchmarks exceptions mmd mmd-medium mmd-easy --games 5000
  small:
    - python -m benchmarks exceptions mmd-easy --games 20

one-exception:
  about: What one chosen exception wins, and the least that it could
  seconds: 900
  commands:
    - ssa-wargame evaluate mmd-wary --with-exception --json
    - ssa-wargame evaluate mmd --with-exception --json
    - ssa-wargame evaluate cfr-nearest --with-exception --json
    - ssa-wargame evaluate doctrine --with-exception --json
    - ssa-wargame evaluate cfr --scenario skirmish --with-exception --json
    - python -m benchmarks limit
    - python -m benchmarks limit learn_target extra_pass decoy dazzle dash --scenario capstone --target 0.005
  small:
    - ssa-wargame evaluate doctrine --scenario drill --with-exception
    - python -m benchmarks limit dash --scenario drill

hybrid:
  about: The hybrid benchmark; asks the model
  seconds: 120
  commands:
    - ssa-wargame run hybrid --out run --backend embedded
    - python -m benchmarks words run --out out
  small:
    - ssa-wargame run hybrid --out run --games 2 --backend embedded --model HuggingFaceTB/SmolLM2-135M-Instruct
    - python -m benchmarks words run --out out
  images:
    benchmark.png: out/benchmark.png
  results:
    benchmark.csv: out/benchmark.csv
    effects.csv: out/effects.csv
    misread.csv: out/misread.csv
    rulings.csv: out/rulings.csv

learning:
  about: Exploitability of mmd in training
  seconds: 600
  commands:
    - ssa-wargame train mmd --seeds 3 --out out
  small:
    - ssa-wargame train ppo-smoke --seeds 1 --out out

notebooks:
  about: The notebooks, with their plots
  seconds: 180
  commands:
    - python -m ssa_wargame.experiments.teaching.rerun --out notebooks
  small:
    - python -m ssa_wargame.experiments.teaching.rerun --out notebooks --small

orbit-errors:
  about: Pass times and transfers against independent methods
  seconds: 20
  commands:
    - pytest tests/envs/orbits/test_transfers.py -rP
    - pytest tests/envs/orbits/test_windows.py -rP

orbits:
  about: The campaign's windows on a timeline
  seconds: 3
  commands:
    - ssa-wargame scenario draw campaign
  images:
    campaign-timeline.svg: campaign-timeline.svg

price-error:
  about: The price at the gate against playing the ruling out
  seconds: 60
  commands:
    - pytest --slow -s tests/exercise/test_price.py
  small:
    - pytest tests/exercise/test_price.py

qualification:
  about: How well the adjudicator reads and rules, and the say that two models earn
  seconds: 6000
  commands:
    - ssa-wargame qualify --backend embedded --baseline 0 --fit none
    - ssa-wargame qualify --backend embedded --baseline 0 --split dev
    - ssa-wargame qualify --backend embedded --baseline 0 --split dev --model ibm-granite/granite-3.3-2b-instruct
  small:
    - ssa-wargame qualify --backend embedded --model HuggingFaceTB/SmolLM2-135M-Instruct --split dev --moves 3 --baseline 0

responses:
  about: The shipped teams against each other, and lower bounds on exploitability
  seconds: 400
  commands:
    - ssa-wargame exploit mappo
    - ssa-wargame exploit mappo --iterations 125
    - ssa-wargame exploit mmd-easy --games 200000
    - ssa-wargame exploit mmd-medium --games 200000
    - ssa-wargame exploit doctrine --games 200000
  small:
    - ssa-wargame exploit mappo --iterations 2 --games 20

scaling:
  about: The solver's time and memory by size
  seconds: 600
  commands:
    - python -m benchmarks scaling --plot scaling.png
  small:
    - python -m benchmarks scaling --turns 3 --sentinels 2 --plot scaling.png

seat:
  about: The picture of Blue's seat; needs Chromium and playwright
  seconds: 15
  commands:
    - python -m benchmarks.screenshots class.png --order "optical 1" --seed 2
  images:
    class.png: class.png

solver:
  about: Solving capstone, and using its policy
  seconds: 240
  commands:
    - ssa-wargame solve capstone --no-save --json
    - ssa-wargame solve capstone --out capstone.safetensors --json
    - python -m benchmarks solver --scenario capstone --target 0.001 --threads 2 --no-peers
    - python -m benchmarks policy
    - python -m benchmarks recovery
  small:
    - ssa-wargame solve drill --no-save --json
    - python -m benchmarks solver --scenario drill --no-peers
    - python -m benchmarks policy --scenario drill
    - python -m benchmarks recovery --scenario drill

solvers:
  about: The solver beside LiteEFG and OpenSpiel; needs the extra bench
  seconds: 120
  commands:
    - python -m benchmarks solver
  small:
    - python -m benchmarks solver --scenario drill --target 0.05

staff:
  about: The staff's policy, its critique and its pace
  seconds: 240
  commands:
    - python -m benchmarks staff-obedience
    - python -m benchmarks staff-critique --split test
    - python -m benchmarks staff-pace
  small:
    - python -m benchmarks staff-obedience --scenario drill
    - python -m benchmarks staff-critique --seeds 1 --scenario drill --no-model
    - python -m benchmarks staff-pace --seeds 1 --scenario drill

teams:
  about: Learned teams against the script, over five seeds
  seconds: 4500
  commands:
    - python -m benchmarks teams --games 2500 --out teams
  small:
    - python -m benchmarks teams --seeds 2 --iterations 2 --games 20 --out teams

matrix:
  about: How well and how fast the actions of matrix games are weighed
  seconds: 1400
  commands:
    - python -m benchmarks matrix-rulings --split test
    - python -m benchmarks matrix-pace
  small:
    - python -m benchmarks matrix-rulings --subjects 1
    - python -m benchmarks matrix-pace --turns 1

training:
  about: RLlib's PPO, and PSRO
  seconds: 450
  commands:
    - ssa-wargame train ppo-skirmish --out skirmish
    - ssa-wargame train ppo-skirmish --seed 2 --out skirmish-2
    - ssa-wargame train ppo-capstone --out capstone
    - ssa-wargame train psro-exact --out psro
  small:
    - ssa-wargame train psro-exact --scenario drill --iterations 3 --out psro

speed:
  about: The solver and the environments beside the last commit
  seconds: 400
  commands:
    - python -m benchmarks beside HEAD
  small:
    - python -m benchmarks beside HEAD --scenario drill --measure aec --rounds 1 --seconds 0.1
