"""A visitor without a browser: speaks Streamlit's websocket protocol, as the front end does."""

import asyncio
import time
from urllib.parse import urlencode

import requests
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

RUN_ENDED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


class Visitor:
    def __init__(self, address):
        self.address, self.page, self.query = address, "", ""
        self.elements, self.errors, self.poll = [], [], None

    async def __aenter__(self):
        stream = f"{self.address.replace('http', 'ws', 1)}/_stcore/stream"
        self.socket = await websockets.connect(stream, max_size=None, ping_interval=None)
        return self

    async def __aexit__(self, *error):
        await self.socket.close()

    async def open(self, page, wait=True, **settings):
        self.page, self.page_hash, self.query = page, "", urlencode(settings) or self.query
        return await self.act(wait=wait)

    async def act(self, widget=None, wait=True):
        """The seconds until the page is whole again, waiting for its jobs unless told not to."""
        start = time.perf_counter()
        await self._run(widget)
        while wait and self.poll:
            await asyncio.sleep(self.poll.interval)
            await self._run(fragment=self.poll.fragment_id)
        return time.perf_counter() - start

    def all(self, kind):
        return [getattr(e, kind) for e in self.elements if e.WhichOneof("type") == kind]

    def says(self, words):
        return any(words in text.body for text in self.all("text"))

    async def move_a_slider(self, random):
        slider = random.choice(self.all("slider"))
        widget, steps = WidgetState(id=slider.id), int((slider.max - slider.min) / slider.step)
        if slider.options:
            widget.string_array_value.data.append(random.choice(slider.options))
        else:
            value = round(slider.min + slider.step * random.randint(0, steps), 10)
            widget.double_array_value.data.append(value)
        return await self.act(widget)

    async def press(self, label, wait=True):
        button = next(button for button in self.all("button") if button.label == label)
        return await self.act(WidgetState(id=button.id, trigger_value=True), wait)

    async def upload(self, name, content):
        uploader = next(box for box in self.all("file_uploader") if "-table" in box.id)
        message = BackMsg()
        message.file_urls_request.request_id, message.file_urls_request.session_id = "1", self.id
        message.file_urls_request.file_names.append(name)
        await self.socket.send(message.SerializeToString())
        while not (reply := await self._receive()).HasField("file_urls_response"):
            pass
        urls = reply.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        widget = WidgetState(id=uploader.id)
        widget.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        return await self.act(widget)

    def _put(self, path, name, content):
        with requests.Session() as http:
            token = http.get(f"{self.address}/_stcore/health").cookies["_streamlit_xsrf"]
            headers, files = {"X-Xsrftoken": token}, {"file": (name, content)}
            http.put(self.address + path, headers=headers, files=files).raise_for_status()

    async def _run(self, widget=None, fragment=""):
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.page_script_hash = self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        state.widget_states.widgets.extend([widget] if widget else [])
        await self.socket.send(message.SerializeToString())
        while True:
            reply = await self._receive()
            if reply.HasField("script_finished") and reply.script_finished in RUN_ENDED:
                return

    async def _receive(self):
        reply = ForwardMsg.FromString(await self.socket.recv())
        kind = reply.WhichOneof("type")
        if kind == "new_session":
            self.id, self._drawn, self._asked = reply.new_session.initialize.session_id, [], None
        elif kind == "script_finished" and reply.script_finished == reply.FINISHED_SUCCESSFULLY:
            self.elements, self.poll = self._drawn, self._asked
        elif kind == "navigation":
            self.page_hash = reply.navigation.page_script_hash
        elif kind == "auto_rerun":
            self._asked = reply.auto_rerun
        elif kind == "page_info_changed":
            self.query = reply.page_info_changed.query_string
        elif kind == "delta" and reply.delta.HasField("new_element"):
            self._drawn.append(element := reply.delta.new_element)
            if element.HasField("exception") or "a fault of ours" in element.text.body:
                self.errors.append(f"{self.page}?{self.query}: {element}")
        return reply
