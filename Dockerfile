FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE LICENSE-CLDR LICENSE-ENCODER ./
COPY bot bot
COPY classifiers classifiers
COPY cli cli
COPY storage storage
RUN python -m venv /opt/mojimate \
    && /opt/mojimate/bin/pip install --no-cache-dir -c constraints.txt '.[postgres]'

FROM python:3.11-slim
COPY --from=build /opt/mojimate /opt/mojimate
RUN useradd --uid 10001 --no-create-home mojimate \
    && install -d -o mojimate -m 700 /data
# Inside the container these must listen on every address; -p decides who can reach them.
ENV PATH=/opt/mojimate/bin:$PATH \
    MOJIMATE_DATA_DIR=/data \
    MOJIMATE_WEBHOOK_HOST=0.0.0.0 \
    MOJIMATE_HEALTH_HOST=0.0.0.0
USER mojimate
WORKDIR /data
VOLUME /data
ENTRYPOINT ["mojimate"]
CMD ["run"]
