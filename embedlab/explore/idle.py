"""Slow work that must not hold up a redraw."""

import asyncio
from collections.abc import Iterator

# Seconds: for the browser to draw, and between steps for the kernel to hear of a new change.
FIRST_PAUSE = 0.25
PAUSE = 0.002


class Idle:
    """One job at a time, whose steps are taken while the kernel has nothing else to do."""

    _waiting: asyncio.TimerHandle | None = None

    def replace(self, steps: Iterator[None]) -> None:
        """Drop the present job, and start on these steps. Without a kernel, take them all now."""
        if self._waiting:
            self._waiting.cancel()
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            list(steps)
            return

        def step() -> None:
            for _ in steps:
                self._waiting = loop.call_later(PAUSE, step)
                break

        self._waiting = loop.call_later(FIRST_PAUSE, step)
