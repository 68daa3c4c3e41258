FROM python:3.11-slim

ENV OCCDASH_HOME=/data PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /app

COPY requirements.txt ./
RUN pip install -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY occdash occdash
COPY assets assets
COPY precomputed precomputed
RUN pip install --no-deps . && useradd --uid 1000 occdash && install -d -o occdash -m 700 /data

USER occdash
WORKDIR /data
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8050/health')"]
CMD ["occdash", "serve", "--host", "0.0.0.0"]
