const { SwaggerUIBundle } = /** @type {{SwaggerUIBundle?: (options: object) => void}} */ (
  globalThis
);

// Its validator is a service on another host.
SwaggerUIBundle?.({ url: "/openapi.json", dom_id: "#api-docs", validatorUrl: null });
