"""Calling a script back. That is done between frames, so a callback may use all of a simulation."""

from __future__ import annotations

import itertools
import threading
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self
from weakref import WeakValueDictionary

from . import _native
from ._objects import Departed, Object
from ._predicate import PredicateLike, written
from ._world import World

_numbers = itertools.count()


@dataclass(frozen=True)
class Event:
    """Something that happened to an object."""

    time: float
    event: str
    """Its kind, such as `detected`."""
    object: Object | None
    """None if it concerns the run as a whole."""
    other: Object | None
    task: str | None
    reason: str | None
    at: Mapping[str, float] | None
    """Where, if that was away from its object."""


class Subscription:
    """Keeps a callback alive. It ends when it is closed, leaves a `with`, or is no longer kept."""

    def __init__(self, life: _native.Subscription, callback: Callable[[Any], object]) -> None:
        self._life: _native.Subscription | None = life
        self._callback = callback

    def close(self) -> None:
        """Ends it now."""
        self._life = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Listening(World):
    def __init__(self, engine: _native.Engine) -> None:
        super().__init__(engine.view())
        self._engine = engine
        self._subscriptions: WeakValueDictionary[int, Subscription] = WeakValueDictionary()
        self._untold: deque[tuple[int, _native.Parcel]] = deque()
        self._telling = threading.Lock()

    def _subscribe(
        self, begin: Callable[[int], _native.Subscription], callback: Callable[[Any], object]
    ) -> Subscription:
        if not callable(callback):
            raise TypeError(f"{callback!r} is not a function")
        number = next(_numbers)
        subscription = self._subscriptions[number] = Subscription(begin(number), callback)
        return subscription

    def _tell_listeners(self) -> None:
        # What callbacks cause is told the next time, so one that always creates cannot hang.
        if not self._telling.acquire(blocking=False):
            return
        try:
            while notice := self._engine.next_notice():
                self._untold.append(notice)
            while self._untold:
                number, news = self._untold.popleft()
                subscription = self._subscriptions.get(number)
                if subscription and subscription._life:
                    subscription._callback(news.open(self._object, True))
        finally:
            self._telling.release()

    def on_added(self, callback: Callable[[Object], object]) -> Subscription:
        """Calls back for each new object, for as long as the subscription is kept."""
        return self._subscribe(self._engine.on_added, callback)

    def on_removed(self, callback: Callable[[Object], object]) -> Subscription:
        """Calls back for each removed object, which still reads as it last was."""
        return self._subscribe(self._engine.on_removed, lambda news: callback(Departed(*news)))

    def on_event(self, event: str, callback: Callable[[Event], object]) -> Subscription:
        """Calls back for each event of one kind, such as `detected`, at the end of its frame."""
        return self._subscribe(
            lambda number: self._engine.on_event(number, event), lambda news: callback(Event(*news))
        )

    def watch(
        self,
        object: Object | str,
        predicate: PredicateLike,
        callback: Callable[[Object], object],
        every: float = 0,
    ) -> Subscription:
        """Calls back each time that a predicate of an object has turned true.

        It is checked every so many seconds, or every frame. It fires at the first check if it is
        true already, and ends with the subscription or the object.
        """
        handle, test = self._handle_of(object), written(predicate)
        return self._subscribe(
            lambda number: self._engine.watch(number, handle, test, every), callback
        )
