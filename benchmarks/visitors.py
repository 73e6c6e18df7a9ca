"""Visitors without a browser, which speak Streamlit's own protocol to a server on loopback."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class SimulatedVisitor:
    def __init__(self, socket: Any) -> None:
        self.socket = socket
        self.errors = 0
        self.patience_button = ""

    async def ask(self, page: str, **settings: Any) -> None:
        message = BackMsg()
        message.rerun_script.page_name = page
        message.rerun_script.query_string = urlencode(settings)
        if self.patience_button:
            message.rerun_script.widget_states.widgets.add(id=self.patience_button, trigger_value=True)
            self.patience_button = ""
        await self.socket.send(message.SerializeToString())

    async def view(self, page: str, **settings: Any) -> float:
        """Seconds until the whole page has arrived. Warned of long work, the visitor chooses to wait."""
        start = time.perf_counter()
        await self.ask(page, **settings)
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            self.errors += element.HasField("exception") or element.alert.format == Alert.ERROR
            if element.button.id.endswith("use-all"):
                self.patience_button = element.button.id
            if (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                if not self.patience_button:
                    return time.perf_counter() - start
                await self.ask(page, **settings)


@asynccontextmanager
async def visit(address: str) -> AsyncIterator[SimulatedVisitor]:
    stream = f"{address.replace('http', 'ws', 1)}/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, compression=None, ping_interval=None) as socket:
        yield SimulatedVisitor(socket)
