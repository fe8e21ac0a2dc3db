"""Ways for a request to go wrong. Each is given the function that would answer it; None drops the connection."""

from .server import Reply


def status(code, error_code=None, retry_after=None):
    body = {"error_code": error_code, "message": "Injected."} if error_code else b"<html>Injected</html>"
    return lambda proceed: Reply(body, code, {} if retry_after is None else {"Retry-After": retry_after})


def drop(proceed):
    return None


def cut_short(proceed):
    proceed()
    return Reply(b'{"statement_id": "01')


def after_accepting(fault):
    def broken(proceed):
        proceed()
        return fault(proceed)

    return broken


def altered(change):
    def broken(proceed):
        reply = proceed()
        change(reply.body)
        return reply

    return broken
