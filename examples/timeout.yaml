# yaml-language-server: $schema=../experiment.schema.json
# Which is the shortest timeout that keeps a distant player's shots, and what does it cost the near one?
#   zerolag limit examples/timeout.yaml --vary engine.timeout --from 10ms --to 1s
name: choosing the timeout
duration: 20s
engine: { timeout: 300ms }
network: { rtt: 40ms, jitter: 10ms, loss: 1% }
matrix:
  players.1.network.rtt: [120ms, 400ms]
thresholds:
  - players.1.cancelRate < 1%
