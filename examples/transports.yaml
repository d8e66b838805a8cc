# yaml-language-server: $schema=../experiment.schema.json
# Is WebRTC worth its trouble? On a WebSocket one lost packet holds back all behind it until it is resent.
# In `sim` and `browser` that stall is modelled. With `--runner docker` the kernel drops real segments.
name: WebRTC against WebSocket
duration: 30s
network: { rtt: 100ms, jitter: 5ms }
matrix:
  transport: [webrtc, websocket]
  network.loss: [0%, 2%, 10%]
thresholds:
  - { where: { transport: webrtc }, expect: cancelRate < 1% }
