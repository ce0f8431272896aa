# Panch on PostgreSQL and Redis. See docs/admins/deployment.md.
x-panch: &panch
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://panch:${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}@postgres/panch
    REDIS_URL: redis://redis:6379/0
    PANCH_URL: ${PANCH_URL:-http://127.0.0.1:8000}
  # Any other setting. It is read whole, so that one that is not there keeps its default.
  env_file: .env
  volumes:
    - panch:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  web:
    <<: *panch
    command: panch web
    # For a TLS proxy on this host.
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *panch
    command: panch worker --no-training
    healthcheck:
      <<: *health
      test: [CMD, panch, health, worker]

  # Apart from the worker, so that a training of hours holds up no other job.
  trainer:
    <<: *panch
    command: panch worker --queues training
    healthcheck:
      <<: *health
      test: [CMD, panch, health, worker]

  gpu-worker:
    <<: *panch
    command: panch worker --queues gpu --no-training
    profiles: [gpu]
    healthcheck:
      <<: *health
      test: [CMD, panch, health, worker]
    deploy: &gpu
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  gpu-trainer:
    <<: *panch
    command: panch worker --queues training
    profiles: [gpu]
    healthcheck:
      <<: *health
      test: [CMD, panch, health, worker]
    deploy: *gpu

  sweeper:
    <<: *panch
    command: panch sweeper
    healthcheck:
      <<: *health
      test: [CMD, panch, health, sweeper]

  migrate:
    <<: *panch
    command: panch migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: panch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username panch
      interval: 2s
      retries: 30

  # No volume: the database knows every job, and the sweeper sends lost ones again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s

volumes:
  panch:
  postgres:
