# How many matches does one relay hold? It needs k6:
#   zerolag load examples/load.yaml --out runs/load
name: relay capacity
profile: ramp
matches: 20
duration: 20s
simulate: [never, always]
game: arena
script: duel
thresholds:
  - relay.timeoutRate < 0.1%
  - forwardLatency.p95 < 50ms
  - { where: { relay.simulate: never }, expect: relay.cpu < 80% }
