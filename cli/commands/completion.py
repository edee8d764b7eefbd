import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from cli import parsing
from cli.output.report import write

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command("completion", cls=parsing.Command)
@click.argument("shell", type=parsing.Word(_SHELLS))
def command(shell: str) -> None:
    """Print the script that completes commands, options, fighters and rules.

    Put the line for your shell in its start-up file:

    \b
      eval "$(sizeup completion bash)"
      eval "$(sizeup completion zsh)"
      sizeup completion fish | source
    """
    root = click.get_current_context().find_root().command
    write(_SHELLS[shell](root, {}, "sizeup", "_SIZEUP_COMPLETE").source() + "\n")
