# yaml-language-server: $schema=../../experiment.schema.json
# The server moves every dot, and the page predicts nothing. How heavy do the controls get, and does a faster patch help?
name: dots on Colyseus
runner: browser
game:
  name: dots
  server: node server.mjs
  url: http://localhost:$PORT/
script: ../other-netcode/play.ts
duration: 5s
warmup: 1s
matrix:
  network.rtt: [40ms, 200ms]
  gameOptions.patchMs: [50, 16]
thresholds:
  - { where: { network.rtt: 40ms }, expect: inputLatency.p50 < 100ms }
