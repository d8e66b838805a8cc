# yaml-language-server: $schema=../experiment.schema.json
# What does one player's bad link cost the three others? Compare the players of each cell in the report.
name: one laggy player
duration: 20s
network: { rtt: 40ms, jitter: 5ms, loss: 1% }
players: 4
matrix:
  players.3.network.rtt: [40ms, 300ms, 600ms]
thresholds:
  - players.0.cancelRate < 1%
  - players.0.inputLatency.p95 < 20ms
