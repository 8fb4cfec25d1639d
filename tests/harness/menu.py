"""Finding the way through the pages of the settings menu."""

from cambio_tg.words.settings import GROUPS

_PAGE_OF = {"settings": "locks", "opening": "locks", "halves": "deals"}


def next_button(menu, choice):
    """The button that makes a choice such as `deals-3`, or else the one that leads nearer to it.

    None if the choice is a switch that is already set that way.
    """
    field = choice.partition("-")[0]
    by_argument = {button.data.rpartition(":")[2]: button for button in menu.buttons if button.data}
    if choice in by_argument:
        return by_argument[choice]
    if sheets := [button for each, button in by_argument.items() if each.startswith(f"page-{field}-")]:
        return sheets[-1]
    if any(each.startswith(f"{field}-") for each in by_argument):
        return None
    groups = [name for name, group in GROUPS.items() if field in group.fields]
    for page in (_PAGE_OF.get(field, field), *groups, *["rules"] * len(groups)):
        if f"page-{page}" in by_argument:
            return by_argument[f"page-{page}"]
    return menu.buttons[-2]


def makes(button, choice):
    return button is None or button.data.endswith(f":{choice}")
