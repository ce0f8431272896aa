# Panch on PostgreSQL and Redis. See docs/configuration.md.
x-panch: &panch
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://panch:${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}@postgres/panch
    REDIS_URL: redis://redis:6379/0
    PANCH_URL: ${PANCH_URL:-http://127.0.0.1:8000}
  volumes:
    - panch:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  web:
    <<: *panch
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *panch
    command: panch worker

  gpu-worker:
    <<: *panch
    command: panch worker --queues gpu
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  sweeper:
    <<: *panch
    command: panch sweeper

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

volumes:
  panch:
  postgres:
