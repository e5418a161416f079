FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked && cp target/release/starter /server

FROM debian:bookworm-slim
RUN useradd --uid 10001 --user-group --create-home server
COPY --from=build /server /opt/bin/starter
USER server
WORKDIR /home/server
ENV PATH=/opt/bin:$PATH TURNPIKE_LISTEN=0.0.0.0:7420
EXPOSE 7420
# The image has no HTTP client, so Bash makes the request.
HEALTHCHECK --interval=5s --timeout=5s --start-period=20s \
  CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7420 && printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]
CMD ["/opt/bin/starter"]
