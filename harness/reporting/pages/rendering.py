"""What all report pages share: templates that escape by default, and how to run it again."""

import base64
import re
import shlex
from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from harness.inputs.values import listing
from harness.inputs.yaml_text import config_text
from harness.reporting.direction import has_right_to_left, right_to_left_parts
from harness.solver.tablebase import has_tablebase
from harness.stats import wording
from harness.tournament.results.findings.thinking_time import clock_note
from harness.tournament.storage.manifest import Manifest

_SETTING = re.compile(r"`((?:openings|random_plies|games|series|mnk |harness\.)[^`]*)`")


# Our own markup, in which all other angle brackets are escaped. These elements can hold no tags.
_MARKUP = re.compile(
    r"(<(?:script|style|title|option|textarea)\b.*?</(?:script|style|title|option|textarea)>|<[^>]*>)",
    re.DOTALL,
)


def render_page(template: str, manifest: Manifest, **values: Any) -> str:
    config_file = manifest.config_name or "config.yaml"
    page = (
        _environment()
        .get_template(template)
        .render(
            manifest=manifest,
            title=config_file.rpartition(".")[0]
            if manifest.config_name
            else f"mnk {manifest.command}",
            config_file=config_file,
            clock_notes=clock_note(manifest.config["strategies"]),
            config_text=config_text(manifest.config),
            command=f"mnk {manifest.command} {shlex.quote(config_file)}",
            **values,
        )
    )
    return _with_names_isolated(page, manifest.config["strategies"])


def compile_templates(*names: str) -> None:
    """Ahead of need, for a caller who would otherwise only wait."""
    for name in names:
        _environment().get_template(f"{name}.html")


def _with_names_isolated(page: str, names: Iterable[str]) -> str:
    """Right-to-left names in <bdi>, wherever they stand, so that what follows keeps its order."""
    if not has_right_to_left(page):
        return page
    pattern = right_to_left_parts(str(escape(name)) for name in names)
    parts = _MARKUP.split(page)
    parts[::2] = [pattern.sub(r"<bdi>\g<0></bdi>", text) for text in parts[::2]]
    return "".join(parts)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.reporting.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.tests["solved"] = has_tablebase
    environment.globals |= {"wording": wording, "listing": listing}
    environment.filters |= {
        "percent": wording.percent,
        "with_code": _with_code,
        "count": "{:,}".format,
        "data_url": lambda png: f"data:image/png;base64,{base64.b64encode(png).decode()}",
    }
    return environment


def _with_code(sentence: str) -> Markup:
    """Our own `settings` in a sentence as code."""
    return Markup(_SETTING.sub(r"<code>\1</code>", str(escape(sentence))))
