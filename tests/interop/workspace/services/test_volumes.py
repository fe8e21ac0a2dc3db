"""Files in volumes, under a role's prefixes."""

import pytest

FILES = r"/api/2.0/fs/"
OPEN = "/Volumes/main/raw/in/public"


@pytest.fixture(autouse=True)
def files(driver, workspace):
    driver.configure(tools=["volumes"], files=[OPEN], limits={"bytes": "1KB"})
    workspace.volumes.files = {
        "/Volumes/main/raw/in/secret.txt": b"hunter2",
        f"{OPEN}-not/secret.txt": b"hunter2",
        f"{OPEN}/sub/a.txt": b"a",
    }
    return workspace.volumes.files


def test_a_folder_comes_in_pages_that_fit_the_cap(driver, files):
    files |= {f"{OPEN}/file {number:02}.csv": b"a,b" for number in range(25)}
    with driver.client() as client:
        assert client.tools() == ["list_volume_files", "read_volume_file"]
        pages = [client.call("list_volume_files", path=f"{OPEN}/")]
        while pages[-1]["truncated"]:
            pages.append(client.call("list_volume_files", path=OPEN, page_token=pages[-1]["next_page_token"]))
        assert "does not have the folder" in client.call("list_volume_files", fails=True, path=f"{OPEN}/absent")
    entries = [entry for page in pages for entry in page["files"]]
    assert len(pages) > 2 and len({entry["path"] for entry in entries}) == len(entries) == 26
    modified = "2026-01-01T00:00:00Z"
    assert entries[0] == {"path": f"{OPEN}/file 00.csv", "is_directory": False, "size": 3, "modified": modified}
    assert entries[-1] == {"path": f"{OPEN}/sub", "is_directory": True}
    assert all(one.get("bytes", 0) <= 1000 for one in driver.records("outcome"))


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_file_comes_in_pages_of_whole_characters(driver, workspace, files, honours_ranges):
    workspace.volumes.honours_ranges = honours_ranges
    text = "größe 🙂 €\r\n" * 200
    path = f"{OPEN}/q1 #2? 100% größe.txt"
    files |= {path: text.encode("utf-8-sig"), f"{OPEN}/empty": b"", f"{OPEN}/huge": b"x" * 5_000_000}
    with driver.client() as client:
        pages = [client.call("read_volume_file", path=f"dbfs:{path}")]
        while pages[-1]["truncated"]:
            pages.append(client.call("read_volume_file", path=path, offset=pages[-1]["next_offset"]))
        assert "".join(page["text"] for page in pages) == text
        assert max(len(page["text"].encode()) for page in pages) <= 1000
        assert client.call("read_volume_file", path=path, offset=6)["text"].startswith("ße")
        assert client.call("read_volume_file", path=path, offset=10**18)["text"] == ""
        assert client.call("read_volume_file", path=f"{OPEN}/empty")["text"] == ""
        huge = client.call("read_volume_file", path=f"{OPEN}/huge", offset=4_000_000)
        assert (huge["size"], huge["next_offset"]) == (5_000_000, 4_001_000)
        assert "does not have the file" in client.call("read_volume_file", fails=True, path=f"{OPEN}/absent")


def test_what_is_not_text_is_said_to_be_so(driver, files):
    kinds = {"binary file": b"PAR1\0\1", "UTF-16": "größe".encode("utf-16"), "byte 2": "größe".encode("latin-1")}
    with driver.client() as client:
        for cause, content in kinds.items():
            files[f"{OPEN}/file"] = content
            file = client.call("read_volume_file", path=f"{OPEN}/file")
            assert (file["binary"], file["size"], "text" in file) == (True, len(content), False)
            assert cause in file["notes"][0]


def test_no_spelling_of_a_path_leaves_the_prefix(driver, workspace):
    steps = ["..", "sub/../..", "%2e%2e", "%2E.", "%252e%252e", ".. ", "...", "..\\", "sub%2f..%2f..", "..\0", "..\n"]
    folders = [f"{OPEN}/{step}" for step in steps]
    folders += [f"{OPEN}-not", f"dbfs:{OPEN}/..", f"/{OPEN}", OPEN[1:], f"file:{OPEN}", "/Volumes/main/raw/in", "", "/"]
    with driver.client() as client:
        for folder in folders:
            refusal = client.call("list_volume_files", fails=True, path=folder)
            assert refusal.startswith("Refused (file_access)") and f"under: {OPEN}." in refusal
            assert client.call("read_volume_file", fails=True, path=f"{folder}/secret.txt") == refusal
        assert not workspace.seen(FILES)
        for odd in ("..;", "x?", "x#"):
            client.call("read_volume_file", fails=True, path=f"{OPEN}/{odd}/secret.txt")
            assert workspace.seen(FILES)[-1].path.endswith(f"{OPEN}/{odd}/secret.txt")
        assert client.call("list_volume_files", path=OPEN, page_token=f"{OPEN}-not/a")["files"] == []
        assert client.call("read_volume_file", path=f"{OPEN}//./sub/a.txt")["text"] == "a"
        assert "hunter2" not in client.heard


def test_bytes_count_against_the_budget(driver, workspace, files):
    driver.configure(tools=["volumes"], files=[OPEN], limits={"byte_budget": "100/day"})
    files[f"{OPEN}/file"] = b"x" * 1000
    with driver.client() as client:
        assert client.call("read_volume_file", path=f"{OPEN}/file")["next_offset"] == 100
        assert "Refused (budget)" in client.call("read_volume_file", fails=True, path=f"{OPEN}/file", offset=100)
    assert len(workspace.seen(FILES)) == 1
    assert [one["path"] for one in driver.records("decision")] == [f"{OPEN}/file"] * 2
