"""The Internet Archive and Wikimedia Commons, as their documentation describes them."""

from support.server import Reply
from tarab.recommender.sources.commons import Commons
from tarab.recommender.sources.internet_archive import InternetArchive

OPEN = "https://creativecommons.org/licenses/by-sa/4.0/"


class Archives:
    """Item `album-N` and file `Song N.flac` hold the Nth of `files`."""

    def __init__(self, serve, files):
        self.files, self.overrides = [file.read_bytes() for file in files], {}
        self.server = serve(self.respond)
        self.archive, self.commons = InternetArchive(self.server.url, 0), Commons(self.server.url, 0)

    def respond(self, call):
        if waiting := self.overrides.get(call.path):
            return waiting.pop(0)
        if call.path == "/services/search/v1/scrape":
            start = int(call.query.get("cursor", 0))
            hits = [{"identifier": f"album-{n}"} for n in range(len(self.files))][start : start + 3]
            return Reply(
                {"items": hits} | ({"cursor": str(start + 3)} if start + 3 < len(self.files) else {})
            )
        if call.path.startswith("/metadata/"):
            return Reply(self.record(call.path.removeprefix("/metadata/")))
        if call.path == "/w/api.php":
            return Reply(self.pages(call.query))
        if call.path.startswith("/download/album-"):
            return Reply(
                status=302, headers={"Location": f"/files/{call.path.split('/')[2].removeprefix('album-')}"}
            )
        data = self.files[int(call.path.removeprefix("/files/"))]
        start = int(call.headers.get("Range", "bytes=0-")[6:-1])
        return Reply(data[start:], 206 if start else 200)

    def record(self, name):
        if name == "shelf":
            return {"metadata": {"mediatype": "collection"}}
        if not name.startswith("album-") and name != "reserved":
            return {}
        about = {"mediatype": "audio", "creator": ["Kora Trio", name], "date": "1998-02-01"}
        files = [
            {"name": "cover.jpg", "format": "JPEG"},
            {"name": "a song.flac", "format": "Flac", "size": "1"},
        ]
        return {"metadata": about | ({} if name == "reserved" else {"licenseurl": OPEN}), "files": files}

    def pages(self, query):
        def page(n, title):
            about = {
                "LicenseShortName": {"value": "CC BY 4.0"},
                "Artist": {"value": "<a href='/x'>Oud &amp; Co</a>"},
            }
            info = {"url": f"{self.server.url}/files/{n}", "mime": "audio/x-flac", "extmetadata": about}
            return {"title": title, "imageinfo": [info]}

        if "titles" in query:
            return {"query": {"pages": {"1": page(0, query["titles"])}}}
        if not query["gcmtitle"].endswith("Iran"):
            return {"batchcomplete": ""}
        n = int(query.get("gcmcontinue", 0))
        pages = {"1": page(n, f"File:Song {n}.flac"), "2": page(n, "File:LL-Q9168 (fas)-word.flac")}
        more = {"continue": {"gcmcontinue": str(n + 1), "continue": "gcmcontinue||"}}
        return {"query": {"pages": pages}} | (more if n + 1 < len(self.files) else {})
