format: 1
name: latency matrix
runner: sim
game: arena
gameOptions: { entities: 200 }
transport: webrtc
duration: 20s
warmup: 2s
repeats: 3
seed: 1
engine: { stepRate: 60, timeout: 200ms, inputDelay: 0, deferTo: oldest }
relay: { simulate: never }
network: { rtt: 80ms, jitter: 5ms, loss: 1% }
device: desktop
script: duel
players:
  - {}
  - { network: 3g, device: old-phone }
events:
  - { at: 5s, for: 2s, player: 1, network: { loss: 100% } }
  - { at: 9s, for: 1s, player: 1, freeze: true }
matrix:
  network.rtt: [20ms, 80ms, 160ms]
  players.1.device: [desktop, old-phone]
thresholds:
  - cancelRate < 1%
  - { where: { network.rtt: 20ms }, expect: rollbackDepth.p99 <= 3 }
