"""YAML as dicts, lists and text, with the line that each entry came from."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from harness.errors import Fault, InputError, Where
from harness.inputs.values import Unquoted, canonical, shown

MAX_NESTING = 20
MAX_VALUES = 100_000  # after aliases are expanded


class Document:
    """One YAML text. `source` names it in messages; without one they give no line either."""

    def __init__(self, text: str, source: str | None = None) -> None:
        self._source = source
        self._lines: dict[Where, int] = {}
        self._faults: list[tuple[int, str]] = []
        self._values_seen = 0
        # Word processors and web pages put no-break spaces where YAML needs plain ones.
        root = self._compose(text.replace("\u00a0", " "))
        self.value: Any = None if root is None else self._convert(root, ())

    @contextmanager
    def locating_faults(self) -> Iterator[None]:
        """Report the text's own faults and those that the block finds, each with its line."""
        found = list(self._faults)
        try:
            yield
        except InputError as error:
            found += [(self._line_of(fault), str(fault)) for fault in error.faults]
        if found:
            raise self._error(*sorted(found, key=lambda fault: fault[0])) from None

    def _line_of(self, fault: Fault) -> int:
        where = _spelling(fault.where)
        while where and where not in self._lines:
            where = where[:-1]
        return self._lines.get(where, 0)

    def _error(self, *faults: tuple[int, str]) -> InputError:
        if self._source is None:
            return InputError(*(message for _, message in faults))
        places = [f"{self._source}, line {line}" if line else self._source for line, _ in faults]
        messages = (f"{at}: {fault[1]}" for at, fault in zip(places, faults, strict=True))
        return InputError(*dict.fromkeys(messages))

    def _compose(self, text: str) -> Node | None:
        try:
            self._check_nesting(text)
            root: Node | None = YAML(typ="base", pure=True).compose(text)
        except MarkedYAMLError as error:
            line = (error.problem_mark or error.context_mark).line
            raise self._error(*_explain_syntax(text, line, error)) from None
        except InputError:
            raise
        # The parser lets the last three out for a bad escape or an odd %YAML directive.
        except (YAMLError, ValueError, OverflowError, AssertionError) as error:
            line = text.count("\n", 0, getattr(error, "position", 0)) + 1
            reason = str(error).partition("\n")[0]
            raise self._error((line, f"this isn't valid YAML: {reason}")) from None
        return root

    def _check_nesting(self, text: str) -> None:
        """Composing recurses, so the depth is checked on the flat stream of events first."""
        depth = 0
        for count, event in enumerate(YAML(typ="base", pure=True).parse(text)):
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            self._check_size(depth, count, event.start_mark.line + 1)

    def _check_size(self, depth: int, values: int, line: int) -> None:
        if depth > MAX_NESTING:
            raise self._error((line, f"the nesting is over the limit of {MAX_NESTING} levels"))
        if values > MAX_VALUES:
            limit = f"the limit of {MAX_VALUES:,} values"
            raise self._error((line, f"with its aliases expanded, this is over {limit}"))

    def _convert(self, node: Node, where: Where) -> Any:
        self._values_seen += 1
        self._check_size(len(where), self._values_seen, node.start_mark.line + 1)
        if isinstance(node, MappingNode):
            return self._convert_mapping(node, where)
        if isinstance(node, SequenceNode):
            for index, item in enumerate(node.value):
                self._lines[_spelling((*where, index))] = item.start_mark.line + 1
            return [self._convert(item, (*where, index)) for index, item in enumerate(node.value)]
        assert isinstance(node, ScalarNode)
        if re.search("[\ud800-\udfff]", node.value):
            raise self._error((node.start_mark.line + 1, "this isn't valid Unicode text"))
        if node.style is not None:
            return node.value
        return Unquoted(node.value) if node.value else None

    def _convert_mapping(self, node: MappingNode, where: Where) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        previous_key, previous_end = "", -2
        for key_node, value_node in node.value:
            line = key_node.start_mark.line + 1
            key, value = self._convert(key_node, where), None
            if isinstance(key, str):
                self._lines.setdefault(_spelling((*where, key)), line)
                value = self._convert(value_node, (*where, key))
            follows_comma = key_node.start_mark.index == previous_end + 1
            if not isinstance(key, str):
                self._faults.append((line, "a key must be a plain name"))
            elif key == "<<" and value is not None:
                for parent in value if isinstance(value, list) else [value]:
                    if isinstance(parent, dict):
                        inherited = parent | inherited
                    else:
                        self._faults.append((line, "`<<` takes `name: value` entries"))
            elif value is None and follows_comma and re.fullmatch(r"\d+%?", key):
                # Inside braces YAML splits `10,000` at the comma. Its reader judges it whole.
                entries[previous_key] = Unquoted(f"{entries[previous_key]},{key}")
                previous_end = key_node.end_mark.index
            elif value is None and (joined := re.fullmatch(r"([\w.-]+)[:=](\S.*)", key)):
                fix = f"{joined[1]}: {joined[2]}"
                self._faults.append((line, f"{shown(key)} needs a colon and a space: `{fix}`"))
                entries[joined[1]] = Unquoted(joined[2])
            elif key in entries:
                self._faults.append((line, f"{shown(key)} is given twice"))
            else:
                entries[key] = value
                previous_key = key
                previous_end = value_node.end_mark.index if isinstance(value, Unquoted) else -2
        return inherited | entries


def _spelling(where: Where) -> Where:
    return tuple(canonical(key) if isinstance(key, str) else key for key in where)


def _explain_syntax(text: str, line: int, error: MarkedYAMLError) -> list[tuple[int, str]]:
    lines = list(enumerate(text.split("\n"), start=1))
    if fences := [number for number, content in lines if content.startswith("```")]:
        return [(number, "``` is Markdown, not YAML; remove this line") for number in fences[:20]]
    if "'\\t'" in str(error.problem):
        tabbed = [number for number, content in lines if "\t" in content.partition("#")[0]]
        if tabbed:
            return [(number, "YAML doesn't allow tabs; use spaces") for number in tabbed[:20]]
    for number, content in lines[: line + 1]:
        if joined := re.fullmatch(r"\s*(\w+)(?::|\s*=\s*)(\S.*)", content):
            fix = f"{joined[1]}: {joined[2]}"
            return [(number, f"{shown(content.strip())} needs a colon and a space: `{fix}`")]
    reason = ", ".join(part for part in (error.context, error.problem) if part)
    if error.context_mark is not None and error.context_mark.line != line:
        reason += f" (it begins on line {error.context_mark.line + 1})"
    return [(line + 1, f"this isn't valid YAML: {reason}")]


def one_line(value: Any) -> str:
    """Plain data as a line of YAML that reads back the same."""
    writer = YAML(typ="safe", pure=True)
    writer.default_flow_style = True
    writer.representer.sort_base_mapping_type_on_output = False
    writer.width = 1_000_000
    text = io.StringIO()
    # Inside brackets, a mapping with one entry would lose its braces.
    is_mapping = isinstance(value, dict)
    writer.dump(value if is_mapping else [value], text)
    return text.getvalue().strip() if is_mapping else text.getvalue().strip()[1:-1]


def config_text(config: dict[str, Any]) -> str:
    """A config as YAML, with a line for each setting and each strategy."""
    lines = []
    for key, value in config.items():
        if key in ("strategies", "tune", "randomness"):
            lines += [f"{key}:", *(f"  {one_line(k)}: {one_line(v)}" for k, v in value.items())]
        else:
            lines.append(f"{key}: {one_line(value)}")
    return "\n".join(lines) + "\n"
