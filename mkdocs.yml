site_name: Sizeup
site_description: A solver and strategy advisor for tabletop martial arts
theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another site
use_directory_urls: false  # so that the built site opens from disk
exclude_docs: |
  *.py
  __pycache__/
validation:
  omitted_files: warn
  anchors: warn
nav:
  - Start:
      - Sizeup: index.md
      - tutorial.md
      - how-it-works.md
  - How to:
      - player.md
      - unknown-foe.md
      - gm.md
      - cards.md
      - table.md
      - phone.md
      - designer.md
  - Reference:
      - commands.md
      - json.md
      - fighters.md
      - sides.md
      - campaign.md
      - log.md
      - matrices.md
      - rules.md
      - traveller.md
      - lab.md
      - library.md
      - glossary.md
  - Background:
      - findings.md
      - engine.md
      - performance.md
