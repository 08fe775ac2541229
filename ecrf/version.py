"""The version, and the check that two processes which exchange models have the same one."""

from ecrf.errors import EcrfError

__version__ = "0.1.0"


def check_version(sender: str) -> None:
    """Refuse a task or pickle from another version, whose code could give other results from the same weights."""
    if sender != __version__:
        raise EcrfError(
            f"ecrf {__version__} got a task or a pickle from ecrf {sender}: install one version everywhere, "
            "and keep a model with save(), not as a pickle"
        )
