"""Thin wrappers for the pager and the deploy tool."""
import json
import socket

from oncall import settings

URLS = {name: entry["url"] for name, entry in settings.load("services.json").items()}


class ApiError(Exception):
    pass


def call(api, method, path, body=None):
    # plain socket: urllib picked up the office proxy on the old hosts (OPS-771)
    host, port = URLS[api].split("//")[1].split(":")
    data = json.dumps(body or {})
    request = "%s %s HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s" % (method, path, len(data), data)
    with socket.socket() as conn:
        conn.settimeout(10)
        conn.connect((host, int(port)))
        conn.sendall(request.encode())
        raw = b"".join(iter(lambda: conn.recv(65536), b""))
    head, _, text = raw.partition(b"\r\n\r\n")
    status = int(head.split()[1])
    if status != 200:
        raise ApiError("%s %s: %d %s" % (method, path, status, text.decode()))
    return json.loads(text)


def page(team, service):
    return call("pager", "POST", "/pages", {"team": team, "service": service})


def released_at(service):
    return call("deploy", "GET", "/services/" + service)["released_at"]


def restart(service):
    return call("deploy", "POST", "/services/%s/restart" % service)


def rollback(service):
    return call("deploy", "POST", "/services/%s/rollback" % service)
