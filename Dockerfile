FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked --bin turnpike-server --bin turnpike \
 && mkdir /programs \
 && cp target/release/turnpike-server target/release/turnpike /programs

FROM debian:bookworm-slim
# The home holds the client's login, and the database if it is SQLite.
RUN useradd --uid 10001 --user-group --create-home turnpike
COPY --from=build /programs/ /usr/local/bin/
USER turnpike
WORKDIR /home/turnpike
ENV TURNPIKE_LISTEN=0.0.0.0:7420 LANG=C.UTF-8
EXPOSE 7420
HEALTHCHECK --interval=5s --timeout=5s --start-period=20s CMD ["turnpike", "ping"]
CMD ["turnpike-server"]
