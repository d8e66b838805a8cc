/**
 * Lays the lab's agent, with its Node, over an image of the user's. The two images' names are build arguments, so
 * that no name can be read as an instruction.
 */
export const GAME_DOCKERFILE = `
ARG LAB=scratch
ARG GAME=scratch
FROM \${LAB} AS lab
FROM lab AS node
RUN cp "$(command -v node)" /tmp/node

FROM \${GAME}
COPY --from=lab /opt/zerolag /opt/zerolag
COPY --from=node /tmp/node /opt/zerolag/node
RUN /opt/zerolag/node --version || (echo "game.image needs glibc 2.28 and libstdc++, as Debian and Ubuntu have" && false)
HEALTHCHECK NONE
WORKDIR /opt/zerolag
ENTRYPOINT ["/opt/zerolag/node"]
`;
