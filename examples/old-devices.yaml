# yaml-language-server: $schema=../experiment.schema.json
# Which is the oldest phone that can play this? Player 1 tries each against a desktop.
# Add `--runner sim,browser` to see how well the model's answer holds in real browsers.
name: old devices
game: arena
gameOptions: { entities: 3000 }
duration: 5s
repeats: 1
network: { jitter: 5ms, loss: 1% }
players:
  - {}
  - {}
matrix:
  network.rtt: [60ms, 240ms]
  players.1.device:
    - flagship-phone
    - mid-phone
    - low-phone
    - old-phone
    - { preset: old-phone, cpuTaken: 50% } # as under augmented reality
# On old-phone, player 1's frames and news come later: see the report.
thresholds:
  - players.1.chokedShare <= 0%
  - { where: { players.1.device: [flagship-phone, mid-phone, low-phone] }, expect: players.1.staleness.p95 < 50ms }
