"""A relay on loopback that delays what passes through it, as a hub's network does."""

import asyncio
import threading
from contextlib import contextmanager, suppress


async def _carry(reader, writer, delay):
    loop = asyncio.get_running_loop()
    with suppress(ConnectionError):
        while chunk := await reader.read(1 << 16):
            loop.call_later(delay, lambda chunk=chunk: writer.is_closing() or writer.write(chunk))
    loop.call_later(delay, writer.close)


@contextmanager
def slow_link(port, round_trip):
    """Gives a port that leads to ``port`` of this computer, with that round trip in seconds."""

    async def connect(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        there = _carry(near_reader, far_writer, round_trip / 2)
        await asyncio.gather(there, _carry(far_reader, near_writer, round_trip / 2))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(connect, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(server.close)
