FROM python:3.11-slim

# For METEOR's synonyms.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends wordnet-base wordnet-sense-index \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home panch \
    && install --directory --owner panch /data

USER panch
WORKDIR /data
ENV PANCH_HOME=/data HF_HOME=/data/huggingface
CMD ["gunicorn", "panch.wsgi", "--bind", "0.0.0.0:8000", "--workers", "2", "--threads", "4"]
