"""Hands out numbers to square, and ends once every answer is in."""

import os
import queue
import socketserver
import threading

COUNT = 30
waiting: queue.Queue[int] = queue.Queue()
answers: queue.Queue[int] = queue.Queue()


class Worker(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        while True:
            self.wfile.write(b"%d\n" % waiting.get())
            answers.put(int(self.rfile.readline()))


def main() -> None:
    for number in range(COUNT):
        waiting.put(number)
    server = socketserver.ThreadingTCPServer(("", int(os.environ["MASTER_PORT"])), Worker)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print("sum of squares:", sum(answers.get() for _ in range(COUNT)))


if __name__ == "__main__":
    main()
