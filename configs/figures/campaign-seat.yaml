version: 1
about: The picture of Red's seat in the campaign, shared with a partner; needs Chromium and playwright
page: class.md
seconds: 15
commands:
  - >-
    python -m ssa_wargame.app.web.picture campaign-seat.png --scenario campaign --side red
    --opponent doctrine --command NOMAD-7,NOMAD-9 --order "shadow 6, hold"
    --order "NOMAD-9 shadows SENTINEL-5" --seed 3 --height 890
images:
  campaign-seat.png: campaign-seat.png
