FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/solitaire \
 && /opt/solitaire/bin/pip install --no-cache-dir -c constraints.txt . \
 && /opt/solitaire/bin/pip uninstall --yes pip

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home solitaire \
 && install --directory --owner solitaire --mode 700 /data
COPY --from=build /opt/solitaire /opt/solitaire
ENV PATH=/opt/solitaire/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SOLITAIRE_LOG_LEVEL=info \
    SOLITAIRE_DATABASE_URL=sqlite:////data/solitaire.db
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["solitaire"]
CMD ["serve", "--host", "0.0.0.0"]
