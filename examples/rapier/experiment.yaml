# yaml-language-server: $schema=../../experiment.schema.json
# Does a game on a WebAssembly physics engine stay in sync through rollbacks? Add `--runner browser` for its CPU cost.
name: rapier
game: game.ts
duration: 10s
network: { rtt: 100ms, jitter: 5ms, loss: 1% }
relay: { simulate: always }
