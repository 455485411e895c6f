"""Squares the broker's numbers. It crashes when the broker goes, which does not fail the task."""

import os
import socket
import time


def connect() -> socket.socket:
    while True:
        try:
            return socket.create_connection((os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])))
        except OSError:
            time.sleep(0.2)


def main() -> None:
    print("worker", os.environ["BERTH_ROLE_RANK"], "is up")
    broker = connect().makefile("rwb", buffering=0)
    while True:
        number = int(broker.readline())
        time.sleep(0.1)
        broker.write(b"%d\n" % number**2)
        print("squared", number)


if __name__ == "__main__":
    main()
