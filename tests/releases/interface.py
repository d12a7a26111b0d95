"""What a release offers, as sets of plain statements: a later one must still make them all."""

import click
from fastapi import FastAPI
from prometheus_client import REGISTRY

from app.cli import main
from app.errors import Code
from app.pages.router import PAGES
from app.races.routes import router as races
from app.settings import PREFIX, Settings


def api_facts(api):
    """Each route, status and field, with its types and values, whatever the models are called."""
    facts = set()
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            route = f"{method} {path}"
            parts = {
                f"takes {each['name']}": each["schema"] for each in operation.get("parameters", ())
            }
            for content in _contents(operation.get("requestBody", {})):
                parts["takes body"] = content["schema"]
            for status, response in operation["responses"].items():
                facts.add(f"{route} gives {status}")
                parts |= {f"gives {status}": each["schema"] for each in _contents(response)}
            for part, schema in parts.items():
                facts.update(_facts_of(api, schema, f"{route} {part}"))
            needed = [each["name"] for each in operation.get("parameters", ()) if each["required"]]
            facts.update(f"{route} takes {name} always" for name in needed)
    return facts


def broken_promises(old_api, new_api):
    """What has gone, and what an existing request is newly required to send."""
    old, new = api_facts(old_api), api_facts(new_api)

    def is_demand(fact):
        return " takes " in fact and fact.endswith((" always", " only listed values"))

    routes = {fact.partition(" gives ")[0] for fact in old}
    demands = {
        fact for fact in new - old if is_demand(fact) and fact.partition(" takes ")[0] in routes
    }
    # The values of a field that is new are no demand on a request that leaves it out.
    demands -= {
        fact
        for fact in demands
        if fact.endswith(" only listed values")
        and fact.removesuffix(" only listed values") not in old
    }
    return {fact for fact in old - new if not is_demand(fact)} | demands


def _contents(part):
    return part.get("content", {}).values()


def _facts_of(api, schema, where):
    if "$ref" in schema:
        schema = api["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    yield where
    if "type" in schema:
        yield f"{where} as {schema['type']}"
    if "enum" in schema and " takes " in where:
        yield f"{where} only listed values"
    yield from (f"{where} = {value}" for value in schema.get("enum", ()))
    yield from (f"{where}.{name} always" for name in schema.get("required", ()))
    for choice in schema.get("anyOf", ()):
        yield from _facts_of(api, choice, where)
    if "items" in schema:
        yield from _facts_of(api, schema["items"], f"{where}[]")
    for name, field in schema.get("properties", {}).items():
        yield from _facts_of(api, field, f"{where}.{name}")


def other_facts():
    """What OpenAPI leaves out."""
    return {
        *_command_facts(main, "command solitaire"),
        *(f"setting {PREFIX}{name.upper()}" for name in Settings.model_fields),
        *(f"error {code}" for code in Code),
        *(f"page {path}" for path in page_paths()),
        *(f"socket {route.path}" for route in races.routes if not hasattr(route, "methods")),
        *(
            f"metric {each.name}"
            for each in REGISTRY.collect()
            if each.name.startswith("solitaire") and not each.name.endswith("_created")
        ),
    }


def page_paths():
    documented = FastAPI()
    for module in PAGES:
        documented.include_router(module.router)
    return documented.openapi()["paths"]


def _command_facts(command, where):
    yield where
    for option in command.params:
        for name in option.opts:
            yield f"{where} {name}"
            yield from (f"{where} {name} {value}" for value in getattr(option.type, "choices", ()))
    context = click.Context(command)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _command_facts(command.get_command(context, name), f"{where} {name}")
