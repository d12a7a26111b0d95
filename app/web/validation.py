"""Turns Pydantic's validation errors, which are only in English, into translatable messages."""

from typing import Any, Literal, get_args, get_origin

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel

from app.engine.errors import quoted
from app.engine.messages import Message


def validation_message(request: Request, error: RequestValidationError) -> Message:
    """Describes the first error. The value is omitted, as it may be secret or unprintable."""
    first_error = error.errors()[0]
    source, *path = first_error["loc"]
    if first_error["type"] == "json_invalid":
        return Message("The body is not valid JSON.")
    if not path:
        if "json" in request.headers.get("content-type", ""):
            return Message("The body must be a JSON object.")
        return Message("Send a JSON object, with the header Content-Type: application/json.")
    names = [part for part in path if isinstance(part, str)]
    field = quoted(names[-1])
    if first_error["type"] == "literal_error" and source == "body":
        model = request.scope["route"].body_field.field_info.annotation
        *others, last = map(repr, _literal_values(model, names))
        choices = ", ".join(others)
        return Message(
            "{field} should be {choices} or {last}.", field=field, choices=choices, last=last
        )
    return _field_message(field, first_error["type"], first_error.get("ctx", {}))


def _literal_values(annotation: object, path: list[str]) -> list[object]:
    """Returns the values allowed by a model's `Literal` field, looking inside lists and unions.

    `path` is the field names to follow: ["practice", "passes"] gives [1, 3] for `HandRequest`.
    """
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return _literal_values(annotation.model_fields[path[0]].annotation, path[1:])
    return [value for member in get_args(annotation) for value in _literal_values(member, path)]


def _field_message(field: str, kind: str, limits: dict[str, Any]) -> Message:
    match kind:
        case "missing":
            return Message("The field {field} is missing.", field=field)
        case "extra_forbidden":
            return Message("There is no field {field}.", field=field)
        case "string_pattern_mismatch" | "string_unicode":
            return Message("{field} has characters that it cannot hold.", field=field)
        case "string_type":
            return Message("{field} should be a valid string.", field=field)
        case "int_type" | "int_parsing" | "int_parsing_size":
            return Message("{field} should be a valid integer.", field=field)
        case "bool_type":
            return Message("{field} should be true or false.", field=field)
        case "list_type":
            return Message("{field} should be a list.", field=field)
        case "model_type" | "model_attributes_type":
            return Message("{field} should hold JSON objects.", field=field)
        case "greater_than_equal":
            return Message("{field} should be at least {least}.", field=field, least=limits["ge"])
        case "less_than_equal":
            return Message("{field} should be at most {most}.", field=field, most=limits["le"])
        case "string_too_short" | "too_short":
            least = limits["min_length"]
            return Message("{field} needs a length of at least {least}.", field=field, least=least)
        case "string_too_long" | "too_long":
            most = limits["max_length"]
            return Message("{field} can have a length of at most {most}.", field=field, most=most)
    return Message("{field} has a value that it cannot take.", field=field)
