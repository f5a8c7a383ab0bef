# POSTGRES_PASSWORD goes in .env. It becomes part of a URL, so use letters and digits only.
services:
  quorate:
    build: .
    restart: unless-stopped
    init: true
    environment:
      DATABASE_URL: postgresql://quorate:${POSTGRES_PASSWORD:?set it in .env}@postgres/quorate
      # Each of these is passed on from .env or the shell, where it is set.
      QUORATE_URL:
      QUORATE_SECRET:
      QUORATE_LOG_LEVEL:
      QUORATE_OIDC_ISSUER:
      QUORATE_OIDC_CLIENT_ID:
      QUORATE_OIDC_CLIENT_SECRET:
      QUORATE_OIDC_NAME:
      QUORATE_OIDC_TRUST_EMAIL:
      HTTPS_PROXY:
      HTTP_PROXY:
      NO_PROXY:
      https_proxy:
      http_proxy:
      no_proxy:
      NODE_EXTRA_CA_CERTS:
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      # Holds the server's secret, without which the database cannot be read.
      - quorate:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: quorate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=quorate]
      interval: 5s
      retries: 12

volumes:
  quorate:
  postgres:
