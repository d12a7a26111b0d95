"""What every new site would work out again, at a cost above that of most tests."""

_routers = {}


def reuse_routers(app):
    """FastAPI analyses an included router on its first use. No router holds a site's state."""
    for index, route in enumerate(app.router.routes):
        if router := getattr(route, "original_router", None):
            app.router.routes[index] = _routers.setdefault(id(router), route)


class _CompiledCache(dict):
    """SQLAlchemy's keys begin with one engine's own dialect. Here its name stands for it."""

    def get(self, key):
        return super().get(self._shared(key))

    def __setitem__(self, key, compiled):
        super().__setitem__(self._shared(key), compiled)

    @staticmethod
    def _shared(key):
        dialect, *statement = key
        return dialect.name, *statement


_compiled_sql = _CompiledCache()


def reuse_compiled_sql(engine):
    """Only a statement's text is reused, never its parameters or results."""
    engine.update_execution_options(compiled_cache=_compiled_sql)
