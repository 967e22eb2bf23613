# One image for all six services and the command:  docker build -f deploy/Dockerfile -t halluhunter:0.1.0 .
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json tsconfig.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY scripts scripts
COPY libs libs
COPY services services
COPY apps apps
RUN npm run build && mkdir bin && ln -s ../dist/apps/cli/main.js bin/halluhunter

# It takes only the code that loads the model, so that other changes do not download it again.
FROM dependencies AS model
ARG HF_ENDPOINT
COPY --from=build /app/dist/libs/models dist/libs/models
COPY --from=build /app/dist/scripts/image/fetch-model.js dist/scripts/image/
RUN HALLUHUNTER_MODELS_DIR=models node dist/scripts/image/fetch-model.js

FROM ${NODE_IMAGE}
LABEL org.opencontainers.image.title=HalluHunter org.opencontainers.image.licenses=Apache-2.0
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=model /app/models models
COPY package.json LICENSE ./
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
ENV NODE_ENV=production PATH=/app/bin:$PATH HALLUHUNTER_MODELS_DIR=/app/models HF_HUB_OFFLINE=1
# All that the user may write is /tmp and this, which is for commands and for `serve` with no service named.
WORKDIR /data
RUN chown 1000:1000 .
ENV HALLUHUNTER_DATA_DIR=/data
USER 1000:1000
EXPOSE 8080 50051
ENTRYPOINT ["halluhunter"]
CMD ["--help"]
