"""A slow and breakable network between a browser and a server, on loopback."""

import asyncio
import contextlib
import threading
import time


class Network:
    """Forwards TCP to `port`, delaying each direction by half of `round_trip` seconds."""

    def __init__(self, port, round_trip=0.0):
        self.target, self.delay, self.is_up = port, round_trip / 2, True
        self._writers, self._loop = set(), asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        listen = asyncio.start_server(self._connect, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(listen, self._loop).result()
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *_):
        self.cut()
        self._loop.call_soon_threadsafe(self._server.close)
        time.sleep(self.delay + 0.1)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def cut(self):
        """Break every connection, and refuse new ones until `is_up` is set again."""
        self.is_up = False
        self._loop.call_soon_threadsafe(lambda: [writer.transport.abort() for writer in self._writers])

    async def _connect(self, reader, writer):
        with contextlib.suppress(OSError):
            if self.is_up:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
                self._writers |= {writer, far_writer}
                await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))
                self._writers -= {writer, far_writer}
        writer.close()

    async def _pipe(self, reader, writer):
        def deliver(data):
            if not writer.is_closing():
                writer.write(data) if data else writer.close()

        data = True
        while data:
            try:
                data = await reader.read(2**20)
            except OSError:
                data = b""
            self._loop.call_later(self.delay, deliver, data)
        await asyncio.sleep(self.delay)
