"""Sends a quick run to the browser in one piece.

Streamlit sends what a page has drawn every 5 ms, and the browser goes through the whole page for
each part. No option changes that, so this wraps the method that writes to a visitor's connection.
"""

import asyncio
from contextlib import suppress

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.session_manager import SessionClientDisconnectedError
from streamlit.web.server.starlette.starlette_websocket import StarletteSessionClient as Client

LONGEST_WAIT = 0.1  # seconds; a slower run then shows as it is drawn
MOST_HELD = 250  # messages; Streamlit hangs up on a visitor who is 500 behind

_write = Client.write_forward_msg
_held: dict[Client, tuple[list[ForwardMsg], asyncio.TimerHandle]] = {}


def begin() -> None:
    Client.write_forward_msg = _hold_or_write  # type: ignore[assignment]


def _hold_or_write(client: Client, message: ForwardMsg) -> None:
    if message.HasField("new_session") and client not in _held:  # a run's first message
        _held[client] = [], asyncio.get_running_loop().call_later(LONGEST_WAIT, _release, client)
    if client not in _held:
        _write(client, message)
        return
    messages, _ = _held[client]
    messages.append(message)
    if _ends_run(message) or len(messages) >= MOST_HELD:
        _release(client)


def _ends_run(message: ForwardMsg) -> bool:
    status = message.session_status_changed
    return message.HasField("session_status_changed") and not status.script_is_running


def _release(client: Client) -> None:
    messages, deadline = _held.pop(client)
    deadline.cancel()
    with suppress(SessionClientDisconnectedError):  # Streamlit learns of that by itself
        for message in messages:
            _write(client, message)
