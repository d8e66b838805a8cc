runner: browser
game:
  server: node server.mjs
  url: http://localhost:$PORT/
script: play.mjs
warmup: 1s
duration: 1500ms
