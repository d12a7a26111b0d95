"""Heart & Pyramid. These modules are not a public interface: use the commands and the HTTP API."""
