"""Refusing, before any work, a command whose output is one of its own inputs."""

from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

from analysis.formats import companions
from bandkin.api.arguments import paths_among
from crawler.config import DEFAULT_FILE
from crawler.outputs import refuse_replacing_inputs

OUTPUT_PARAMETERS = ("output", "model")


class _GuardedCommand(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        for name in OUTPUT_PARAMETERS:
            if output := ctx.params.get(name):
                others = [value for key, value in ctx.params.items() if key != name]
                inputs = [*paths_among(others), ctx.obj or DEFAULT_FILE]
                refuse_replacing_inputs([output, *companions(Path(output))], inputs)
        return super().invoke(ctx)


def guard_inputs(app: typer.Typer) -> None:
    """Apply the check to every command, so that none can forget it."""
    for command in app.registered_commands:
        # `resolve` may renew a review that it has read, and checks for itself.
        if getattr(command.callback, "__name__", "") != "resolve":
            command.cls = _GuardedCommand
    for group in app.registered_groups:
        if group.typer_instance:
            guard_inputs(group.typer_instance)
