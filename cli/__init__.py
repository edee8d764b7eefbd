"""The `sizeup` command. Its flags and JSON keys are public; its Python names are not."""

VERSION = "0.1.0"

__all__: list[str] = []
