# yaml-language-server: $schema=../experiment.schema.json
# How many steps of input delay keep a fighting game from showing hits that it then takes back?
name: fighter
game: fighter.ts
duration: 60s
network: { rtt: 120ms, jitter: 5ms, loss: 1% }
matrix:
  engine.inputDelay: [0, 3, 6, 9]
thresholds:
  - { where: { engine.inputDelay: 9 }, expect: revokedEffects == 0 }
