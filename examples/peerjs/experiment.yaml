# yaml-language-server: $schema=../../experiment.schema.json
# Three peers talk to each other over WebRTC. How late does each see the others, when one of them is far away?
name: three peers on PeerJS
runner: browser
game:
  name: dots
  server: node server.mjs
  url: http://localhost:$PORT/
script: ../other-netcode/play.ts
duration: 5s
warmup: 1s
players:
  - network: { rtt: 40ms }
  - network: { rtt: 40ms }
  - network: { rtt: 200ms }
matrix:
  network.loss: [0%, 5%]
thresholds:
  - { where: { network.loss: 0% }, expect: deliveryLatency.p95 < 160ms }
