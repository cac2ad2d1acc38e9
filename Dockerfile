# Any Debian or Ubuntu image with Python 3.11+ and its venv module will do.
ARG BASE=python:3.11-slim
FROM ${BASE}

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home stopgap \
    && install -d -o stopgap -g stopgap -m 700 /data

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY bot /src/bot
COPY rules /src/rules
RUN python3 -m venv /opt/stopgap \
    && /opt/stopgap/bin/pip install --no-cache-dir --disable-pip-version-check -c /src/constraints.txt /src \
    && rm -rf /src

ENV PATH=/opt/stopgap/bin:$PATH STOPGAP_DATA_DIR=/data PORT=8080
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080

# Not /readyz: a restart does not mend a database that is down.
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python3", "-Ic", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['PORT']), timeout=5); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]

# tini passes signals on, and reaps the git processes that a killed worker leaves.
ENTRYPOINT ["tini", "-s", "--", "stopgap"]
CMD ["serve"]
