# Half the players are on Wi-Fi and a third on cheap phones: what share of matches feel bad, and what mends it?
#   zerolag run examples/population.yaml
#   zerolag tune examples/population.yaml --maximize playableRate --budget 2min \
#     --vary engine.timeout=100ms..400ms --vary engine.inputDelay=0..8
game: arena
duration: 4s
warmup: 1s
repeats: 1100
population:
  network: { wifi: 50%, 4g: 25%, lossy-4g: 15%, 3g: 10% }
  device: { desktop: 67%, low-phone: 33% }
playable:
  - cancelRate < 1%
  - inputLatency.p95 < 100ms
  - chokedShare < 5%
