# yaml-language-server: $schema=../../experiment.schema.json
# What do latency and loss do to a native game? This one is on Godot 3 and ENet, and needs Debian's godot3-server.
name: chase on Godot
runner: browser
game:
  name: chase
  server: godot3-server --script server.gd
  client: godot3-server --script client.gd
  protocol: udp
duration: 10s
warmup: 1s
repeats: 3
matrix:
  network: [{ rtt: 20ms }, { rtt: 120ms }, { rtt: 120ms, loss: 5% }]
thresholds:
  - inputLatency.p50 < 50ms
  - game.correction.p50 < 15
