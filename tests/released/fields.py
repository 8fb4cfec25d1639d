"""Every field that can be stored, by its path. No sample of records has them all."""

from msgspec import NODEFAULT, inspect, json

from cambio_tg.match.recording import Entry
from cambio_tg.store.format import KINDS


def stored_fields():
    # A recording's entries are packed into a string, where the records' own types do not show them.
    types = {kind.name: kind.type for kind in KINDS.values()} | {"recording entry": tuple[int, Entry]}
    return sorted({line for name, type in types.items() for line in _lines(inspect.type_info(type), name)})


def _lines(info, path):
    match info:
        case inspect.StructType() | inspect.NamedTupleType():
            by_place = getattr(info, "array_like", True)
            path += f"<{info.tag}>" if getattr(info, "tag", None) else ""
            for place, field in enumerate(info.fields):
                name = f"{path}.{place if by_place else field.encode_name}"
                # A field at its default is not stored, so a new default would change what a record means.
                if field.default is not NODEFAULT:
                    yield f"{name} = {json.encode(field.default).decode()}"
                yield from _lines(field.type, name)
        case inspect.UnionType():
            for each in info.types:
                yield from _lines(each, path)
        case inspect.TupleType():
            for place, each in enumerate(info.item_types):
                yield from _lines(each, f"{path}.{place}")
        case inspect.CollectionType():
            yield from _lines(info.item_type, f"{path}[]")
        case inspect.DictType():
            yield from _lines(info.value_type, f"{path}{{}}")
        case inspect.EnumType():
            yield from (f"{path}: {each.value!r}" for each in info.cls)
        case _:
            yield f"{path}: {type(info).__name__.removesuffix('Type').lower()}"
