# From the repository's root: docker build -f config/deploy/Dockerfile .
FROM python:3.14-slim-trixie

# The base installation has no torch. Build with EXTRAS=train for training and explanations.
ARG EXTRAS
COPY pyproject.toml uv.lock README.md LICENSE /source/
COPY models/wakeful_models /source/models/wakeful_models
COPY policies /source/policies
COPY middleware /source/middleware
RUN pip install --no-cache-dir uv \
    && UV_PROJECT_ENVIRONMENT=/opt/wakeful uv sync --project /source --frozen --no-editable \
        --no-cache --compile-bytecode ${EXTRAS:+--extra "$EXTRAS"} \
    && pip uninstall --yes uv && rm -r /source
ENV PATH=/opt/wakeful/bin:$PATH

# Export the encoder, so that a container starts offline. Only torch needs the download afterwards.
ENV HF_HOME=/opt/encoder/download WAKEFUL_CACHE_DIR=/opt/encoder/export
RUN wakeful prepare --out /tmp/starter && rm -r /tmp/starter \
    && { [ "$EXTRAS" = train ] || rm -r "$HF_HOME"; } && chmod -R a+rX /opt/encoder \
    && useradd --system --create-home --home-dir /var/lib/wakeful wakeful

USER wakeful
WORKDIR /var/lib/wakeful
VOLUME /var/lib/wakeful
ENV HF_HUB_OFFLINE=1 WAKEFUL_JSON_LOGS=1
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["wakeful"]
CMD ["serve", "--host", "0.0.0.0"]
