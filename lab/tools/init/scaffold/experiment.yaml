# yaml-language-server: $schema=node_modules/zerolag-lab/experiment.schema.json
# How does the game hold up as the round trip grows?
name: coin rush
runner: sim # virtual time; `browser` plays it in Chromium, over real WebRTC
game: game.ts
duration: 10s
warmup: 1s
network: { jitter: 5ms, loss: 1% }
matrix:
  network.rtt: [40ms, 120ms, 280ms]
thresholds:
  - cancelRate < 5%
  - { where: { network.rtt: 40ms }, expect: rollbackDepth.p50 <= 4 }
