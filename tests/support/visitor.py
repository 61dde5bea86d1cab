"""A visitor without a browser: it speaks Streamlit's WebSocket protocol, on loopback."""

import asyncio
import http.client
import re
import time
import uuid

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_PATIENCE = 60


class Visitor:
    def __init__(self, port, query="", resume=None):
        self.port, self.query, self.page = port, query, ""
        self.protocols = ["streamlit", "none", resume] if resume else None  # as a browser that reconnects
        self.downloads = []
        self.widgets, self.timers, self.texts, self.errors = {}, {}, [], []

    async def __aenter__(self):
        self.socket = await websockets.connect(
            f"ws://127.0.0.1:{self.port}/_stcore/stream",
            subprotocols=self.protocols,
            max_size=None,
            proxy=None,
            open_timeout=_PATIENCE,
        )
        return self

    async def __aexit__(self, *_):
        await self.socket.close()

    async def rerun(self, set_widget=None, fragment=""):
        """Ask for the page, and return the seconds until all of it has arrived."""
        began = time.perf_counter()
        await self.ask(set_widget, fragment)
        await self.read_page()
        return time.perf_counter() - began

    async def ask(self, set_widget=None, fragment=""):
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name, state.fragment_id = self.query, self.page, fragment
        if set_widget:
            set_widget(state.widget_states.widgets.add())
        await self.socket.send(request.SerializeToString())

    async def read_page(self):
        self.texts = []
        while True:
            message = await self._receive()
            if (
                message.WhichOneof("type") == "script_finished"
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return

    async def slide(self, label, notch):
        """Move a slider to the `notch` share of its track."""
        slider = self.widgets[label]

        def move(widget):
            widget.id = slider.id
            widget.string_array_value.data.append(slider.options[int(notch * len(slider.options))])

        return await self.rerun(move)

    async def choose(self, label, notch):
        options = self.widgets[label].options
        return await self.pick(label, options[int(notch * len(options))])

    async def pick(self, label, option):
        def select(widget):
            widget.id, widget.string_value = self.widgets[label].id, option

        return await self.rerun(select)

    async def tick(self):
        """What the browser's timer does while a long run is on screen."""
        fragment = min(self.timers, key=self.timers.get)
        await asyncio.sleep(min(self.timers[fragment], 1))
        return await self.rerun(fragment=fragment)

    def click_on(self, label):
        def click(widget):
            widget.id, widget.trigger_value = self.widgets[label].id, True

        return click

    async def press(self, label):
        return await self.rerun(self.click_on(label))

    async def download(self, label):
        """The status and the size of what a download button gives."""

        def fetch():
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=5 * _PATIENCE)
            connection.request("GET", "/" + self.downloads.pop())
            response = connection.getresponse()
            return response.status, sum(map(len, iter(lambda: response.read(2**20), b"")))

        await self.press(label)
        return await asyncio.to_thread(fetch)

    async def begin_upload(self, size):
        """An upload that sends its first bytes and no more, as from a laptop whose lid has closed."""
        urls = await self._upload_urls("stalled.csv")
        return await asyncio.to_thread(self._send, urls.upload_url, "stalled.csv", b"x,y\n", size)

    async def _upload_urls(self, name):
        request = BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = "upload", self.session
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        return message.file_urls_response.file_urls[0]

    async def upload(self, name, content):
        urls = await self._upload_urls(name)
        await asyncio.to_thread(self._put, urls.upload_url, name, content)

        def attach(widget):
            widget.id = self.widgets["Your own file"].id
            widget.file_uploader_state_value.uploaded_file_info.add(
                name=name, size=len(content), file_id=urls.file_id, file_urls=urls
            )

        return await self.rerun(attach)

    def _send(self, path, name, content, size=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=_PATIENCE)
        connection.request("GET", "/_stcore/health")
        (health := connection.getresponse()).read()
        cookie, boundary = health.getheader("set-cookie").split(";")[0], uuid.uuid4().hex
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        headers = {
            **({"Content-Length": str(size)} if size else {}),
            "Cookie": cookie,
            "X-Xsrftoken": cookie.partition("=")[2],
            "Content-Type": f"multipart/form-data; boundary={boundary}",
        }
        end = "" if size else f"\r\n--{boundary}--\r\n"
        connection.request("PUT", path, head.encode() + content + end.encode(), headers)
        return connection

    def _put(self, path, name, content):
        connection = self._send(path, name, content)
        if (status := connection.getresponse().status) >= 300:
            self.errors.append(f"upload refused with {status}")
        connection.close()

    async def _receive(self):
        message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), _PATIENCE))
        match message.WhichOneof("type"):
            case "new_session":
                self.session = message.new_session.initialize.session_id
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "auto_rerun":
                self.timers[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                element = getattr(message.delta.new_element, kind)
                if kind in ("slider", "selectbox", "file_uploader", "button", "radio"):
                    self.widgets[element.label] = element
                if kind == "bidi_component":
                    self.downloads += map(
                        bytes.decode, re.findall(rb"linreg-download/[\w-]+", element.bytes[:300])
                    )
                self.texts.append(getattr(element, "text" if kind == "progress" else "body", ""))
                if kind == "exception" or "Something went wrong" in self.texts[-1]:
                    self.errors.append(str(element))
        return message
