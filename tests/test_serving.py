"""The app's visitors get their kernels in turn."""

import asyncio

import pytest

pytest.importorskip("voila")

from eac_widgets.serving import Visitors


@pytest.mark.slow
@pytest.mark.parametrize("connects", [True, False])
def test_the_next_visitor_waits_until_a_page_has_connected_or_has_had_its_time(connects):
    async def visit():
        visitors = Visitors(at_once=1, longest_turn=999 if connects else 2)
        try:
            first = await visitors.start_kernel()
            second = asyncio.create_task(visitors.start_kernel())
            await asyncio.wait([second], timeout=0.5)
            assert visitors.list_kernel_ids() == [first]
            if connects:
                visitors.notify_connect(first)
            assert await asyncio.wait_for(second, 60) != first
        finally:
            await visitors.shutdown_all(now=True)

    asyncio.run(visit())
