"""`whyrec app`."""

import click

from .. import PACKAGE_ROOT, SERVER, is_loopback


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="By default 8501, or the next free.")
@click.option("--address", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option(
    "--read-only/--writable",
    default=None,
    help="No upload, path, download, training or deleting. The default beyond loopback.",
)
def app(port: int | None, address: str, read_only: bool | None) -> None:
    """Start the app."""
    from streamlit.web.cli import main as streamlit

    SERVER.chosen = read_only
    options = [f"--server.address={address}"]
    if port:
        options.append(f"--server.port={port}")
    if not is_loopback(address):
        options.append("--server.allowedHosts=*")
    streamlit(["run", str(PACKAGE_ROOT / "app.py"), *options], prog_name="whyrec app")
