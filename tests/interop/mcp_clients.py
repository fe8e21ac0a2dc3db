"""The official MCP clients behind one face.

A target is {"command": [...]} or {"url", "token", "ca"}. Each client lists the tools, makes the calls in turn, and
returns {"revision", "tools", "results"}; a result also lists the progress that was reported for it.
"""

import asyncio
import contextlib
import json
import os
import ssl
import subprocess
import sys
from functools import partial
from pathlib import Path

import httpx
from mcp.client.session import ClientSession
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client


@contextlib.asynccontextmanager
async def _streams(target):
    if "command" in target:
        command, *args = target["command"]
        server = StdioServerParameters(command=command, args=args, env=dict(os.environ))
        async with stdio_client(server, errlog=sys.__stderr__) as streams:
            yield streams
        return
    http = httpx.AsyncClient(
        headers={"Authorization": f"Bearer {target['token']}"},
        verify=ssl.create_default_context(cafile=target.get("ca")),
        timeout=60,
        trust_env=False,
    )
    async with http, streamable_http_client(target["url"], http_client=http) as (read, write, _):
        yield read, write


async def _note(steps, progress, _total, _message):
    steps.append(progress)


async def _python(target, calls):
    async with _streams(target) as streams, ClientSession(*streams) as session:
        revision = (await session.initialize()).protocolVersion
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await session.list_tools()).tools]
        results = []
        for name, arguments in calls:
            steps = []
            result = await session.call_tool(name, arguments, progress_callback=partial(_note, steps))
            results.append({**result.model_dump(by_alias=True), "progress": steps})
        return {"revision": revision, "tools": tools, "results": results}


def python_client(target, calls):
    return asyncio.run(asyncio.wait_for(_python(target, calls), 120))


def typescript_client(mode, target, calls):
    done = subprocess.run(
        ["node", Path(__file__).with_name("mcp_client.mjs")],
        input=json.dumps({"target": target, "mode": mode, "calls": calls}),
        env={**os.environ, "NODE_EXTRA_CA_CERTS": target.get("ca", "")},
        stdout=subprocess.PIPE,
        text=True,
        timeout=120,
        check=True,
    )
    return json.loads(done.stdout)


# Each name ends with the revision that the client must arrive at.
CLIENTS = {
    "python 2025-11-25": python_client,
    "typescript 2025-11-25": partial(typescript_client, "legacy"),
    "typescript 2026-07-28": partial(typescript_client, "auto"),
}

# Runs for hours unless it is stopped.
ENDLESS = (
    "SELECT sum(a.weight_lbs % (b.weight_lbs + c.weight_lbs + d.weight_lbs + 1)) "
    "FROM shipments a, shipments b, shipments c, shipments d"
)


def sql_call(query, request_id=1, **meta):
    params = {"name": "run_sql", "arguments": {"query": query}, "_meta": meta}
    return {"jsonrpc": "2.0", "id": request_id, "method": "tools/call", "params": params}


def cancellation(request_id):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": request_id}}


def rows_of(result):
    assert not result["isError"], result
    return result["structuredContent"]["rows"]


def rule_of(result):
    assert result["isError"], result
    return result["_meta"]["sluice/refusal"]["rule"]
