# yaml-language-server: $schema=../../experiment.schema.json
# How does one game fare on ZeroLag and on rollback-netcode, over the same links?
name: tag on ZeroLag and on rollback-netcode
runner: browser
transport: websocket
duration: 5s
warmup: 1s
repeats: 3
matrix:
  network: [{ rtt: 20ms }, { rtt: 120ms }, { rtt: 120ms, loss: 2% }]
  game:
    - zerolag.ts
    - { name: rollback-netcode, server: node server.mjs, url: "http://localhost:$PORT/", script: play.ts }
thresholds:
  - inputLatency.p50 < 50ms
