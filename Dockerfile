FROM python:3.11-slim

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
