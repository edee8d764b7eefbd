"""HTML pages that stand alone: one file, with nothing to fetch."""

from __future__ import annotations

from payoffs.spelling import plain

COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#0072b2", "#bbbbbb")
"""Okabe and Ito's colours, which the colour-blind can tell apart, and a grey for the rest."""


def page(template: str, /, **values: object) -> str:
    """Fill a template from cli/show/templates, escaping every value.

    In a template, `{{ inline("card.css") }}` gives a style sheet or script as it stands,
    `{{ data | tojson }}` is safe inside a script, and `colours` is COLOURS.
    """
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    loader = PackageLoader("cli.show")
    pages = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.globals["inline"] = lambda name: Markup(loader.get_source(pages, name)[0])
    pages.globals["colours"] = COLOURS
    return pages.get_template(template).render(values)
