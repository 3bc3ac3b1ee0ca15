"""The Galaxy tools agree with the commands. No Galaxy is needed."""

import copy
import re
import shlex
from dataclasses import fields
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest
import yaml

from oncometric import __version__
from oncometric.cli import main
from oncometric.options import BY_COMMAND
from oncometric.schema.statuses import Status

GALAXY = Path(__file__).parents[2] / "galaxy"
MACROS = ElementTree.parse(GALAXY / "macros.xml").getroot()
TOKENS = {token.get("name"): token.text for token in MACROS.iter("token")}
TYPES = {str: "text", int: "integer", float: "float", bool: "boolean", Path: "data"}
NO_OPTIONS = {"choice", "before", "after"}  # A conditional's own parameter, and two ways to fill `results`.
SET_BY_THE_TOOL = {"options", "threads", "require_version", "output", "outdir", "gene_table", "key"}

each_command = pytest.mark.parametrize("command", main.commands)


def expanded(element):
    """The elements that stand for this one once macros are expanded, as far as our tools use them."""
    if element.tag != "expand":
        element[:] = [new for child in element for new in expanded(child)]
        return [element]
    macro = copy.deepcopy(MACROS.find(f"xml[@name='{element.get('macro')}']"))
    values = {name.removeprefix("token_"): value for name, value in macro.items() if name.startswith("token_")}
    values |= element.attrib

    def fill(text):
        return re.sub(r"@([A-Z]+)@", lambda token: values.get(token[1].lower(), token[0]), text)

    for node in macro.iter():
        node.attrib, node.text = {name: fill(value) for name, value in node.items()}, fill(node.text or "")
    return list(expanded(macro)[0])


def tool(command):
    return expanded(ElementTree.parse(GALAXY / f"oncometric_{command}.xml").getroot())[0]


def command_line(command):
    return re.sub(r"@\w+@", lambda token: fill_token(token[0]), tool(command).findtext("command"))


def fill_token(name):
    return TOKENS[name].replace("@TOOL_VERSION@", TOKENS["@TOOL_VERSION@"])


def name_of(element):
    return element.get("name") or element.get("argument").removeprefix("--").replace("-", "_")


def form(parent, prefix=""):
    """The parameters, by the dotted paths that Cheetah knows them by."""
    found = {}
    for child in parent:
        if child.tag != "param":
            found |= form(child, prefix if child.tag == "when" else f"{prefix}{name_of(child)}.")
        else:
            found[prefix + name_of(child)] = child
    return found


def parameters(command):
    return {name_of(field): field for field in form(tool(command).find("inputs")).values()}


def default_of(field):
    match field.get("type"):
        case "select":
            return ",".join(item.get("value") for item in field.findall("option[@selected='true']"))
        case "boolean":
            return str(field.get("checked") == "true")
    return field.get("value", "")


def as_text(default):
    if isinstance(default, tuple):
        return ",".join(default)
    return "" if default is None else str(default)


def test_the_tools_are_the_commands():
    assert {path.stem for path in GALAXY.glob("oncometric_*.xml")} == {f"oncometric_{c}" for c in main.commands}


def test_the_version_is_the_packages():
    assert TOKENS["@TOOL_VERSION@"] == __version__


@each_command
def test_every_option_is_in_the_form_or_set_by_the_tool(command):
    words = shlex.split(re.search(f"^oncometric {command} .*", command_line(command), re.MULTILINE)[0])
    fixed = {word.removeprefix("--").replace("-", "_") for word in words if word.startswith("--")}
    names = {parameter.name for parameter in main.commands[command].params}
    assert fixed == names & SET_BY_THE_TOOL
    assert parameters(command).keys() - NO_OPTIONS == names - fixed


@each_command
def test_flags_and_numbers_of_files_are_the_commands(command):
    shown = parameters(command)
    for parameter in main.commands[command].params:
        if (field := shown.get(parameter.name)) is None:
            continue
        if isinstance(parameter, click.Option):
            assert field.get("argument") == parameter.opts[0]
        else:
            assert (field.get("multiple") == "true") == (parameter.nargs == -1)


@each_command
def test_types_defaults_choices_limits_and_help_are_the_options(command):
    shown = parameters(command)
    for option in (option for group in BY_COMMAND[command] for option in fields(group)):
        field = shown[option.name]
        spec = option.metadata["spec"]
        is_list = isinstance(option.default, tuple)
        is_typed_list = is_list and not spec.choices and spec.kind is not Path
        assert field.get("help").startswith(spec.help)
        assert default_of(field) == as_text(option.default), option.name
        assert tuple(item.get("value") for item in field.iter("option")) == spec.choices
        if is_typed_list:
            assert field.get("type") == "text", option.name
            continue
        assert field.get("type") == ("select" if spec.choices else TYPES[spec.kind]), option.name
        assert (field.get("multiple") == "true") == is_list, option.name
        limits = [field.get(side) and float(field.get(side)) for side in ("min", "max")]
        assert limits == [spec.minimum, spec.maximum], option.name


@each_command
def test_every_dataset_is_staged(command):
    template = tool(command).findtext("configfiles/configfile")
    staged = re.search(r"for \$parameter in '(.*)'", template)[1].split()
    inputs = form(tool(command).find("inputs"))
    assert sorted(staged) == sorted(path for path, field in inputs.items() if field.get("type") == "data")


@each_command
def test_users_text_is_neither_rewritten_nor_shown_to_the_shell(command):
    for field in parameters(command).values():
        assert field.get("type") != "text" or field.find("sanitizer").get("sanitize") == "false"
    printed = re.sub(r"^#if .*", "", command_line(command), flags=re.MULTILINE)
    variables = set(re.findall(r"(?<!\\)\$\{?(\w+)", printed))  # After a backslash, a variable is the shell's.
    outputs = {output.get("name") for output in tool(command).find("outputs")}
    boxes = {name for name, field in parameters(command).items() if field.get("type") == "boolean"}
    assert variables - outputs - boxes == {"__tool_directory__", "form", "datasets"}


@each_command
def test_the_key_is_an_output_of_its_own_and_in_no_collection(command):
    key = tool(command).find("outputs/data[@name='key']")
    assert (key is not None) == ("pseudonymize" in parameters(command))
    if key is not None:
        path = key.get("from_work_dir")
        assert f"--key {path} " in command_line(command)
        assert all(
            found.get("directory") != Path(path).parent.name for found in tool(command).iter("discover_datasets")
        )


def test_the_help_lists_the_statuses_in_their_order():
    assert re.findall(r"^``(\w+)`` +[A-Z]", tool("classify").findtext("help"), re.MULTILINE) == list(Status)


@each_command
def test_nothing_is_fetched_from_a_public_index(command):
    [container] = tool(command).find("requirements")
    assert (container.tag, container.text) == ("container", "localhost/oncometric:@TOOL_VERSION@")


@pytest.mark.parametrize("path", sorted(GALAXY.glob("workflows/*.gxwf.yml")), ids=lambda path: path.name)
def test_a_workflow_connects_inputs_and_outputs_that_exist(path):
    workflow = yaml.safe_load(path.read_text())
    sources = set(workflow["inputs"])
    for name, step in workflow["steps"].items():
        command = step["tool_id"].removeprefix("oncometric_")
        for parameter, source in step["in"].items():
            assert parameter.replace("|", ".") in form(tool(command).find("inputs"))
            assert {*source["source"]} <= sources if isinstance(source, dict) else source in sources
        sources |= {f"{name}/{output.get('name')}" for output in tool(command).find("outputs")}
    assert {output["outputSource"] for output in workflow["outputs"].values()} <= sources
