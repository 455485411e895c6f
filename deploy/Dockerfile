# From the repository's root: docker build -f deploy/Dockerfile -t berth .
# For amd64 and arm64 at once, use `docker buildx build --platform linux/amd64,linux/arm64`.
#
# To skip the compile, pass `--target prebuilt`, and in place of `.` a folder that holds amd64/berth
# or arm64/berth. deploy/release/image-context makes one from a release's archives.
FROM rust:1.95-slim-bookworm AS build
ARG TARGETARCH
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,id=berth-target-$TARGETARCH,target=/src/target,sharing=locked \
    CARGO_PROFILE_RELEASE_STRIP=true cargo build --release --locked --package berth \
    && cp target/release/berth /berth \
    && /berth write-agent /berth-agent

# On the image's own Debian, so that a program that needs a newer C library fails here.
FROM debian:bookworm-slim AS given
ARG TARGETARCH
COPY $TARGETARCH/berth /berth
RUN /berth write-agent /berth-agent

# Tasks' init containers run the image too, for the agent and busybox.
FROM debian:bookworm-slim AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends busybox-static ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 65532 berth \
    && useradd --uid 65532 --gid berth --create-home --no-log-init berth
# A number, so that Kubernetes can check runAsNonRoot.
USER 65532:65532
ENV BERTH_LISTEN=0.0.0.0:7070
EXPOSE 7070
ENTRYPOINT ["berth"]
CMD ["serve"]

FROM base AS prebuilt
COPY --from=given /berth /berth-agent /usr/local/bin/

# The last stage is the default.
FROM base
COPY --from=build /berth /berth-agent /usr/local/bin/
