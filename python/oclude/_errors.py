"""Failures of the command, as exceptions."""

from typing import Any


class Error(Exception):
    """`status` is the command's, such as "out-of-bounds"; `result` is all of its JSON."""

    def __init__(self, result: dict[str, Any]) -> None:
        super().__init__(result)
        self.result = result
        self.status: str = result["status"]
        self.message: str = result["error"]["message"]
        self.file: str | None = result["error"].get("file")
        self.line: int | None = result["error"].get("line")

    def __str__(self) -> str:
        return f"{self.status}: {self.message}"


class Timeout(Error, TimeoutError):
    """The status "timeout". Callers of the original catch it as a TimeoutError."""


def failure(status: str, message: str) -> Error:
    """For what goes wrong before the command can say so itself."""
    return Error({"status": status, "error": {"message": message}})
