"""Where the book is published, as far as the build knows."""

import os
import re


def repository() -> str | None:
    """The address of the book's repository."""
    if address := os.environ.get("BOOK_REPO_URL"):
        return address.rstrip("/").removesuffix(".git")
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return f"https://github.com/{name}"
    return None


def site() -> str | None:
    """The address of the built site. For a repository on GitHub it is the Pages site that the workflow publishes."""
    if address := os.environ.get("BOOK_SITE_URL"):
        return address.rstrip("/")
    if on_github := re.fullmatch(r"https://github\.com/([^/]+)/([^/]+)", repository() or ""):
        host, name = f"{on_github[1].lower()}.github.io", on_github[2]
        return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"
    return None
