# yaml-language-server: $schema=../experiment.schema.json
# What does one player's lag do to the hit rate and the chance of winning? Two equal bots that see play each other.
name: lag and winning
game: arena
gameOptions: { entities: 0 }
script: hunter
reaction: 150ms
duration: 20s
repeats: 40
rotateSeats: true
network: { rtt: 20ms, jitter: 2ms }
players: 2
matrix:
  players.1.network.rtt: [20ms, 120ms, 240ms, 360ms, 400ms, 440ms]
