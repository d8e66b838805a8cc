# yaml-language-server: $schema=../experiment.schema.json
# Did this change hurt? Keep one run's results.json as the baseline, and hold each later run against it:
#   zerolag run examples/release-gate.yaml --out runs/base
#   zerolag run examples/release-gate.yaml --out runs/change --set engine.timeout=100ms
#   zerolag gate runs/change --baseline runs/base
# Virtual time cannot see slower code, so measure that against the last commit:
#   zerolag gate examples/release-gate.yaml --base HEAD
name: release gate
runner: sim
game: arena
duration: 20s
warmup: 2s
# Enough that a change of seed alone passes the gate. At 2% loss WebRTC stalls by chance, and 12 are too few.
repeats: 8
engine: { timeout: 200ms }
device: mid-phone
network: { jitter: 10ms, loss: 0.5% }
matrix:
  # On the second link a command has little time to spare, so a shorter timeout shows there.
  network.rtt: [60ms, 280ms]
thresholds:
  - cancelRate < 1%
  - chokedShare == 0
  - { where: { network.rtt: 60ms }, expect: rollbackDepth.p95 <= 8 }
