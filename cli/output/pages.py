"""HTML pages that stand alone: one file, with nothing to fetch."""

from cli.output.colours import FILLS, RARE
from payoffs.text.spelling import plain


def page(template: str, /, **values: object) -> str:
    """Fill a template from cli/output/templates, escaping every value.

    In a template, `{{ inline("card.css") }}` gives a style sheet or script as it stands,
    `{{ data | tojson }}` is safe inside a script, and `colours` are the fills of a map.
    """
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    loader = PackageLoader("cli.output")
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
    pages.globals["colours"] = [*FILLS, RARE]
    return pages.get_template(template).render(values)
