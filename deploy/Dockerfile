# From the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt pyproject.toml README.md ./
COPY cambio_tg cambio_tg
RUN pip install --no-cache-dir -r requirements.txt && useradd --create-home cambio

USER cambio
ENV HOST=0.0.0.0 PORT=8080
# Without REDIS_URL the games are kept here. The folder is made first, so that the volume belongs to this user.
RUN mkdir -p /home/cambio/.local/share/cambio-tg
VOLUME /home/cambio/.local/share/cambio-tg
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
  CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['PORT'] + '/healthz')"]
CMD ["cambio-tg", "serve"]
