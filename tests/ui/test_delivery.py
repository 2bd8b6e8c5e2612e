"""A quick run reaches the browser in one piece, and nothing is lost or put out of order."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.web.server.starlette.starlette_websocket import StarletteSessionClient

from featsel_ui import delivery

START = [
    ForwardMsg(new_session={}),
    ForwardMsg(session_status_changed={"script_is_running": True}),
]
END = [ForwardMsg(script_finished=0), ForwardMsg(session_status_changed={})]


class Browser:
    """A websocket that keeps what it is sent, behind Streamlit's own client."""

    def __init__(self):
        self.headers, self.cookies, self.client, self.received = {}, {}, None, []
        self.connection = StarletteSessionClient(self)

    async def send_bytes(self, payload):
        self.received.append(ForwardMsg.FromString(payload))

    async def write(self, messages):
        for message in messages:
            self.connection.write_forward_msg(message)
            await asyncio.sleep(0)  # as Streamlit does
        await asyncio.sleep(0.005)


def drawn(count):
    return [ForwardMsg(delta={"new_element": {"text": {"body": str(n)}}}) for n in range(count)]


def on_a_loop(test):
    def run(monkeypatch):
        monkeypatch.setattr(delivery, "LONGEST_WAIT", 60)
        delivery.begin()
        with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
            pool.submit(asyncio.run, test()).result()

    return run


@on_a_loop
async def test_a_run_is_held_until_it_ends_and_holds_up_no_other_visitor():
    one, other = Browser(), Browser()
    await one.write(START + drawn(3))
    await other.write(START + END)
    assert (one.received, other.received) == ([], START + END)
    await one.write(END)
    assert one.received == START + drawn(3) + END


@on_a_loop
async def test_a_slow_run_shows_as_it_is_drawn():
    delivery.LONGEST_WAIT, browser = 0, Browser()
    await browser.write(START)
    await browser.write(drawn(2))
    assert browser.received == START + drawn(2)


@on_a_loop
async def test_a_long_page_does_not_overflow_the_connection():
    browser = Browser()
    await browser.write(START + drawn(2000) + END)
    assert browser.received == START + drawn(2000) + END


@on_a_loop
async def test_nothing_is_kept_for_a_visitor_who_leaves_during_a_run():
    delivery.LONGEST_WAIT, browser = 0, Browser()
    browser.connection.write_forward_msg(START[0])
    await browser.connection.aclose()
    await asyncio.sleep(0.005)
    assert not delivery._held and not browser.received
