services:
  app:
    build: .
    restart: unless-stopped
    command: ["serve", "--host", "0.0.0.0", "--workers", "${WORKERS:-1}"]
    init: true
    # Longer than the server's own wait for requests under way.
    stop_grace_period: 20s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local
    ports:
      - "${BIND:-127.0.0.1}:${PORT:-8000}:8000"
    # All of .env goes in, so that the site sees SSL_CERT_FILE and refuses a misspelt setting.
    env_file:
      - path: .env
        required: false
    # A setting that is listed here may also come from the shell.
    environment:
      SOLITAIRE_DATABASE_URL: ${SOLITAIRE_DATABASE_URL:-postgresql://solitaire@db/solitaire}
      # Kept out of the URL, where a password's @ or / would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      SOLITAIRE_DIRECT_DATABASE_URL: ${SOLITAIRE_DIRECT_DATABASE_URL:-}
      SOLITAIRE_DATABASE_TIMEOUT: ${SOLITAIRE_DATABASE_TIMEOUT:-}
      SOLITAIRE_DATABASE_POOL_SIZE: ${SOLITAIRE_DATABASE_POOL_SIZE:-}
      SOLITAIRE_PUBLIC_URL: ${SOLITAIRE_PUBLIC_URL:-}
      SOLITAIRE_TIMEZONE: ${SOLITAIRE_TIMEZONE:-}
      SOLITAIRE_RATE_LIMITS: ${SOLITAIRE_RATE_LIMITS:-}
      SOLITAIRE_RATE_SCALE: ${SOLITAIRE_RATE_SCALE:-}
      SOLITAIRE_TRUSTED_PROXIES: ${SOLITAIRE_TRUSTED_PROXIES:-}
      SOLITAIRE_SMTP_URL: ${SOLITAIRE_SMTP_URL:-}
      SOLITAIRE_MAIL_FROM: ${SOLITAIRE_MAIL_FROM:-}
      SOLITAIRE_OPERATOR: ${SOLITAIRE_OPERATOR:-}
      SOLITAIRE_CONTACT: ${SOLITAIRE_CONTACT:-}
      SOLITAIRE_IMPRINT_FILE: ${SOLITAIRE_IMPRINT_FILE:-}
      SOLITAIRE_LOG_LEVEL: ${SOLITAIRE_LOG_LEVEL:-info}
      SOLITAIRE_METRICS_TOKEN: ${SOLITAIRE_METRICS_TOKEN:-}
    depends_on:
      db:
        condition: service_healthy

  db:
    # Keep the major version pinned: 18 moves the data folder.
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: solitaire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "solitaire"]
      interval: 5s
      retries: 12

volumes:
  postgres-data:
