"""What a file leaves open, asked in the words of the command line or of the Data page."""

from ...errors import InputError


class Question(InputError):
    """A problem, and how to settle it with an option or with one of the page's controls."""

    def __init__(self, problem: str, by_option: str, by_control: str) -> None:
        super().__init__(problem, by_option, by_control)
        self.on_page = f"{problem} {by_control}"

    def __str__(self) -> str:
        return " ".join(self.args[:2])
