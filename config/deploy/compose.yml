# Two replicas on PostgreSQL, at 127.0.0.1:8000 and 8001. See docs/deployment.md.
name: wakeful

x-replica: &replica
  build:
    context: ../..
    dockerfile: config/deploy/Dockerfile
    args: [EXTRAS]
  command: [serve, --host, 0.0.0.0, --config, /etc/wakeful/wakeful.yml]
  volumes: ["${WAKEFUL_SETTINGS_FILE:-../wakeful.yml}:/etc/wakeful/wakeful.yml:ro"]
  # Also passes in the secrets that the settings file names as variables.
  env_file: [{path: "${WAKEFUL_ENV_FILE:-../../wakeful.env}", required: false}]
  environment:
    WAKEFUL_DATABASE_URL: postgresql://wakeful@database/wakeful
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set a password for the database}
    WAKEFUL_API_TOKEN: ${WAKEFUL_API_TOKEN:?wakeful secrets makes one}
    WAKEFUL_CRM_URL: ${WAKEFUL_CRM_URL:-}
    WAKEFUL_CRM_SECRET: ${WAKEFUL_CRM_SECRET:-}
    WAKEFUL_PUBLIC_URL: ${WAKEFUL_PUBLIC_URL:-}
    # A proxy on the host connects from this network's gateway. Unless it is trusted, all staff
    # have the proxy's address and share one limit on wrong passwords.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-${WAKEFUL_SUBNET:-172.29.84.0/24}}
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 60s

services:
  first:
    <<: *replica
    ports: ["127.0.0.1:8000:8000"]
  second:
    <<: *replica
    ports: ["127.0.0.1:8001:8000"]
  database:
    image: postgres:15
    # Old WAL segments hold erased text: switch segments regularly, and delete rather than reuse.
    command: [postgres, -c, wal_recycle=off, -c, archive_timeout=300]
    environment:
      POSTGRES_USER: wakeful
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set a password for the database}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wakeful]
      interval: 2s
      retries: 30
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{subnet: "${WAKEFUL_SUBNET:-172.29.84.0/24}"}]

volumes:
  database:
