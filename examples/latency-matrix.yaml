# yaml-language-server: $schema=../experiment.schema.json
# How do rollbacks, cancelled shots and CPU cost change with the round trip and the device?
name: latency matrix
runner: browser
game: arena
gameOptions: { entities: 200 }
duration: 10s
warmup: 2s
repeats: 1
network: { jitter: 5ms, loss: 1% }
matrix:
  network.rtt: [40ms, 160ms, 480ms]
  device: [desktop, old-phone]
thresholds:
  - { where: { network.rtt: 40ms }, expect: cancelRate < 5% }
  - { where: { network.rtt: 40ms }, expect: rollbackDepth.p50 <= 4 }
