"""The Streamlit app, on this computer alone."""

import socket

import streamlit as st

from tarab.errors import TarabError
from tarab.ui.app import spotify
from tarab.ui.app.host import ADDRESS, Host
from tarab.ui.app.shell import show

__all__ = ["Host", "serve"]

_CONFIG = {
    "server.address": ADDRESS,
    "server.allowedHosts": [ADDRESS, "localhost"],
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "browser.serverAddress": ADDRESS,
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "none",
    "theme.base": "light",
    "theme.primaryColor": "#8A3B12",
    "theme.backgroundColor": "#FFFCF7",
    "theme.secondaryBackgroundColor": "#F5EDE1",
    "theme.textColor": "#2B2420",
    "theme.headingFont": "serif",
}


def serve(host: Host, *, port: int | None = None, browser: bool = True) -> None:
    """Run until stopped."""
    try:
        socket.create_server((ADDRESS, port or 0)).close()
    except OSError as error:
        raise TarabError(f"Port {port} is taken or not allowed; choose another with --port.") from error

    def page() -> None:
        show(host)

    host.start()
    config = _CONFIG | {"server.headless": not browser} | ({"server.port": port} if port else {})
    st.App(page, routes=[spotify.callback(host.sign_ins)]).run(config=config)
