"""An HTTP server on the loopback interface that can be told to misbehave, and a proxy."""
import json
import re
import select
import socket
import ssl
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

HOST = "127.0.0.1"
POLL_SECONDS = 0.01


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: object
    body: object


@dataclass
class Reply:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        url = urlsplit(self.path)
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.owner.receive(Call(self.command, url.path, dict(parse_qsl(url.query)),
                                               self.headers, json.loads(content or "null")))
        if reply is None:
            self.close_connection = True
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        body = b"" if reply.status == 204 else body
        self.send_response_only(reply.status)
        for name, value in {**reply.headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def do_CONNECT(self):
        self.server.owner.calls.append(Call("CONNECT", self.path, {}, self.headers, None))
        self.close_connection = True
        with socket.create_connection((HOST, int(self.path.rpartition(":")[2]))) as far:
            self.send_response_only(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while True:
                source = select.select(other, [], [])[0][0]
                data = source.recv(1 << 16)
                if not data:
                    return
                other[source].sendall(data)

    def log_message(self, *arguments):
        pass


class Listener(ThreadingHTTPServer):
    def server_bind(self):
        """Binds without looking up the host's name."""
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def handle_error(self, request, address):
        """A client may hang up; any other exception is a fault of the test."""
        try:
            raise
        except OSError:
            pass
        except Exception as error:
            self.owner.errors.append(error)


class Server:
    """Records every call and answers 404. As a proxy, it tunnels to loopback ports."""

    def __init__(self, test, certificate=None):
        self.calls = []
        self.errors = []
        self.faults = []
        self.stopping = threading.Event()
        listener = Listener((HOST, 0), Handler)
        listener.owner = self
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            listener.socket = context.wrap_socket(listener.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://{HOST}:{listener.server_address[1]}"
        threading.Thread(target=listener.serve_forever, args=[POLL_SECONDS], daemon=True).start()
        test.addCleanup(lambda: test.assertEqual(self.errors, []))
        test.addCleanup(listener.server_close)
        test.addCleanup(listener.shutdown)
        test.addCleanup(self.stopping.set)

    def answer(self, call):
        return Reply(404, {"message": "Not Found"})

    def fault(self, method, pattern, outcome, times=1):
        """Meets the next calls that match with a Reply, or with what a function makes of them."""
        self.faults += [(method, pattern, outcome)] * times

    def lose_reply(self, call):
        self.answer(call)

    def hang(self, call):
        self.stopping.wait()

    def receive(self, call):
        self.calls.append(call)
        for index, (method, pattern, outcome) in enumerate(self.faults):
            if call.method == method and re.search(pattern, call.path):
                del self.faults[index]
                return outcome(call) if callable(outcome) else outcome
        return self.answer(call)

    def count(self, method, pattern):
        return sum(call.method == method and bool(re.search(pattern, call.path))
                   for call in self.calls)


def private_certificate(folder):
    """The paths of a self-signed certificate for the loopback address, and of its key."""
    certificate, key = folder / "ca.pem", folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2", "-subj", "/CN=test",
                    "-addext", f"subjectAltName=IP:{HOST}", "-out", certificate, "-keyout", key],
                   check=True, capture_output=True)
    return certificate, key
