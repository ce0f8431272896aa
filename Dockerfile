FROM python:3.11-slim

# For METEOR's synonyms.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends wordnet-base wordnet-sense-index \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
# By name, so that no backup, export or secret in the checkout reaches the image.
COPY pyproject.toml README.md ./
COPY annotation annotation
COPY corpora corpora
COPY generation generation
COPY panch panch
COPY static static
COPY templates templates
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home --uid 1000 panch \
    && install --directory --owner panch --mode 700 /data

USER 1000
WORKDIR /data
ENV PANCH_HOME=/data HF_HOME=/data/huggingface PANCH_BIND=0.0.0.0:8000 PANCH_LOG_FORMAT=json
EXPOSE 8000
CMD ["panch", "web"]
