# yaml-language-server: $schema=../../experiment.schema.json
# What does latency do to a game that is not on ZeroLag? This one is on the npm package rollback-netcode.
name: tag on rollback-netcode
runner: browser
game:
  name: tag
  server: node server.mjs
  url: http://localhost:$PORT/
script: play.ts
duration: 5s
warmup: 1s
repeats: 3
matrix:
  network.rtt: [20ms, 120ms]
thresholds:
  - inputLatency.p50 < 50ms
  - { where: { network.rtt: 20ms }, expect: deliveryLatency.p50 < 100ms }
