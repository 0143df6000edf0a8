"""SOCKS proxies and certificates, with servers on loopback."""

import asyncio
import shutil
import socket
import ssl
import subprocess
from contextlib import suppress

import certifi
import pytest

import bandkin
from bandkin.sandbox import Sandbox
from crawler.engine import client
from tests.support.harvesting import configure, counts, numbered_world


async def relay(reader, writer, port):
    async def copy(source, sink):
        with suppress(OSError):
            while data := await source.read(65_536):
                sink.write(data)
        sink.close()

    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
    await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))


@pytest.fixture
def sandbox():
    with Sandbox(numbered_world(2)) as sandbox:
        yield sandbox


@pytest.fixture
def _loopback_is_proxied(monkeypatch):
    monkeypatch.setattr(client, "is_loopback", lambda host: False)


@pytest.mark.usefixtures("_loopback_is_proxied")
@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_spoken_to_in_socks(sandbox, monkeypatch, scheme):
    asked_ports = []

    async def socks5(reader, writer):
        version, methods = await reader.readexactly(2)
        await reader.readexactly(methods)
        writer.write(bytes([version, 0]))
        asked_ports.append(int.from_bytes((await reader.readexactly(10))[-2:]))
        writer.write(bytes([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
        await relay(reader, writer, sandbox.port)

    async def harvest():
        async with await asyncio.start_server(socks5, "127.0.0.1") as proxy:
            port = proxy.sockets[0].getsockname()[1]
            monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
            return await bandkin.harvest_async()

    configure(sandbox, "lastfm")
    assert asyncio.run(harvest()).complete
    assert set(asked_ports) == {sandbox.port}


@pytest.mark.usefixtures("_loopback_is_proxied")
@pytest.mark.parametrize(("port", "told"), [(":{}", "the SOCKS proxy"), ("", "socks5://host:1080")])
def test_a_dead_or_misspelled_socks_proxy_is_named(sandbox, monkeypatch, port, told):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = port.format(closed.getsockname()[1])
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:secret@127.0.0.1{port}")
    configure(sandbox, "lastfm")
    (problem,) = bandkin.harvest().problems["lastfm"]
    assert told in problem
    assert "secret" not in problem
    assert counts().pending == 4


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.parametrize("trusted", [True, False])
def test_certificates_verify_without_a_system_store(sandbox, monkeypatch, tmp_path, trusted):
    command = (
        "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout key.pem"
        " -out root.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), check=True, capture_output=True)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain("root.pem", "key.pem")
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "none"))
    if trusted:
        monkeypatch.setattr(certifi, "where", lambda: "root.pem")
    monkeypatch.setattr(client, "_tls_context", client._tls_context.__wrapped__)

    async def check():
        async with await asyncio.start_server(
            lambda *ends: relay(*ends, sandbox.port), "127.0.0.1", ssl=server
        ) as front:
            url = f"https://127.0.0.1:{front.sockets[0].getsockname()[1]}/lastfm/2.0/"
            configure(sandbox, "lastfm", url=url)
            return await asyncio.to_thread(bandkin.check)

    (result,) = asyncio.run(check())
    assert result.ok == trusted
    assert trusted or "certificate" in result.verdict
