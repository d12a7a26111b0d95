const { SwaggerUIBundle } = /** @type {{SwaggerUIBundle?: (options: object) => void}} */ (
  globalThis
);

// Swagger's validator is off, as it would call another host.
SwaggerUIBundle?.({ url: "/openapi.json", dom_id: "#api-docs", validatorUrl: null });
