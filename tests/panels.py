"""Use a panel through its messages and traits, as its twin in the browser does."""

from termlens.engine.messages import Download


class Refused(Exception):
    """The kernel answered a request with an error."""


def ask(panel, action, data=None, **arguments):
    """Send a request, wait for the worker, and give the result or the ``Download``."""
    replies = []
    panel.send = lambda reply, buffers=None: replies.append((reply, buffers))
    request = {"id": "1", "action": action, "arguments": arguments}
    panel._handle_custom_msg(request, [] if data is None else [memoryview(data)])
    assert panel.workspace.worker.wait(300)
    reply, buffers = replies[-1]
    if "error" in reply:
        raise Refused(reply["error"])
    return Download(reply["download"], buffers[0]) if buffers else reply.get("result")


def shown(panel, **options):
    """The panel's content once it is current, after setting any options."""
    if options:
        ask(panel, "set_options", changes=options)
    ask(panel, "watch")
    if panel.status["phase"] != "ready":
        raise Refused(panel.status.get("message"))
    return panel.content


def open_table(ex, data, name):
    """Upload a file with Open table…, and give the page's notice."""
    preview = ask(ex.panels.open_table, "preview", data, name=name)
    return ask(ex.panels.open_table, "confirm", questions=preview.get("questions", []))
