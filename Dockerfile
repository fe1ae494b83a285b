FROM rust:1.95-slim-trixie AS build
WORKDIR /source
# The dependencies have a layer of their own, which only a change to these two files rebuilds.
COPY Cargo.toml Cargo.lock ./
RUN mkdir src build && echo 'fn main() {}' | tee src/main.rs > build/main.rs \
    && cargo build --profile dist --locked
COPY . .
# Copied files keep their dates, which are older than the stand-ins' build.
RUN touch src/main.rs build/main.rs && cargo build --profile dist --locked && mkdir /data

# No shell and no package manager. Time zones and root certificates are in the binary.
FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /source/target/dist/mishu /usr/local/bin/mishu
COPY --from=build --chown=65532:65532 /data /data
# Set here rather than dropped to later, because Fly.io gives the volume to the image's user.
USER 65532:65532
WORKDIR /data
ENV MISHU_HOST=0.0.0.0 MISHU_DATABASE_URL=sqlite:///data/mishu.db
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/mishu"]
CMD ["serve"]
