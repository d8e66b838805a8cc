# yaml-language-server: $schema=../experiment.schema.json
# What do the kernel's own delay and loss do to a duel? `docker compose up` runs this file.
name: kernel netem
runner: docker
gameOptions: { entities: 50 }
duration: 10s
warmup: 2s
repeats: 1
matrix:
  network.netem:
    - delay 20ms
    - delay 80ms 10ms distribution normal loss gemodel 1% 25%
