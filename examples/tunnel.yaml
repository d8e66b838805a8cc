# yaml-language-server: $schema=../experiment.schema.json
# Player 1's train goes through a tunnel. What is lost, and is the match whole again afterwards?
name: tunnel
duration: 20s
network: 4g
events:
  - { at: 5s, for: 4s, player: 1, network: { loss: 100% } }
thresholds:
  - players.0.cancelRate == 0
  - commands.unresolved == 0
