"""Jobs for the pool's tests, apart from them so that a solver process loads them quickly."""

import os
import socket
import time


def work(should_stop, seconds, signal_to):
    """Uses this much CPU time, and gives the moment at which it ended."""
    if signal_to:
        socket.create_connection(signal_to).close()
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        should_stop()
    return time.monotonic()


def process_id(should_stop):
    return os.getpid()
