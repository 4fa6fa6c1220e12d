version: 1
about: The picture of Blue's seat; needs Chromium and playwright
page: class.md
seconds: 15
commands:
  - python -m ssa_wargame.app.web.picture class.png --order "optical 1" --seed 2
images:
  class.png: class.png
