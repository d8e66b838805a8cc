# yaml-language-server: $schema=../../experiment.schema.json
# What does one player's lag do to a ball game that was written without a thought of netcode?
name: ball
game: game.ts
duration: 60s
repeats: 10
reaction: 100ms
rotateSeats: true
network: { rtt: 20ms, jitter: 2ms }
players: [{}, {}]
matrix:
  players.1.network.rtt: [20ms, 200ms, 600ms]
