# `docker compose up` plays examples/docker.yaml and leaves its report in ./docker-runs.
# `zerolag run --runner docker` starts the same services but `lab`, whose place it takes.
name: zerolag

x-image: &image
  image: ${COMPOSE_PROJECT_NAME}
  pull_policy: never
  init: true

# An agent does what the lab asks over gRPC, and ends when the lab has gone.
x-agent: &agent
  <<: *image
  command: [dist/lab/runners/live/docker/agent-main.js]
  user: node
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  environment:
    ZEROLAG_AGENT_TOKEN: ${ZEROLAG_AGENT_TOKEN:-}

services:
  lab:
    <<: *image
    pull_policy: build
    build:
      context: .
      args:
        BASE: ${ZEROLAG_BASE_IMAGE:-node:24-bookworm-slim}
    working_dir: /work
    command:
      - /opt/zerolag/dist/lab/cli/main.js
      - run
      - /experiments/${ZEROLAG_EXPERIMENT:-docker.yaml}
      - --runner=docker
    environment:
      ZEROLAG_AGENT_TOKEN: ${ZEROLAG_AGENT_TOKEN:-}
      ZEROLAG_IN_COMPOSE: "1"
    volumes:
      - ${ZEROLAG_EXPERIMENTS:-./examples}:/experiments:ro
      - ${ZEROLAG_RUNS:-./docker-runs}:/work/runs
    networks: [control]
    depends_on: [relay, hop, player]

  relay:
    <<: *agent
    networks: [control, relay-side]

  # One for each player. It routes between the two sides, with netem on the way out of each.
  hop:
    <<: *agent
    scale: ${ZEROLAG_PLAYERS:-2}
    user: root
    # NET_ADMIN for tc and the NAT rules; the others for tcpdump, which measures what netem did.
    cap_add: [NET_ADMIN, NET_RAW, SETGID, SETUID]
    sysctls:
      net.ipv4.ip_forward: 1
    networks: [control, player-side, relay-side]

  player:
    <<: *agent
    scale: ${ZEROLAG_PLAYERS:-2}
    networks: [control, player-side]

networks:
  control: {}
  player-side: { internal: true }
  relay-side: { internal: true }
