FROM node:22-bookworm-slim AS package
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
RUN --mount=from=package,source=/tmp,target=/package \
    npm install --global --no-audit --no-fund /package/quorate-*.tgz \
    && npm cache clean --force \
    && install -d -o node -g node /data
USER node
ENV QUORATE_HOST=0.0.0.0 QUORATE_CHECK_HOST=1 QUORATE_DATA_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=30s CMD ["node", "-e", \
    "fetch('http://127.0.0.1:3000/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["quorate"]
CMD ["serve"]
