# One image for the lab, the relay, the hops and the players. It builds from a checkout and from the installed package.
ARG BASE=node:24-bookworm-slim

FROM ${BASE} AS dependencies
RUN apt-get update \
  && apt-get install --yes --no-install-recommends chromium-headless-shell iproute2 iptables tcpdump \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/zerolag
COPY package*.json ./
RUN npm install --omit=dev --ignore-scripts --no-audit --no-fund

FROM dependencies AS build
COPY . .
# A dist/ that is there is used as it is, so that the containers run the same code as the lab that drives them.
RUN test -d dist || (npm ci --ignore-scripts --no-audit --no-fund && npm run build)
RUN mkdir /package \
  && cp --recursive --parents dist $(find lab relay -name '*.proto') /package \
  && chmod -R a+rX /package \
  && chmod a+x /package/dist/lab/cli/main.js

FROM dependencies
COPY --from=build /package .
RUN ln -s /opt/zerolag/dist/lab/cli/main.js /usr/local/bin/zerolag
ENV CHROME_PATH=/usr/bin/chromium-headless-shell
ENTRYPOINT ["node"]
