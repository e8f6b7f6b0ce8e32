"""Finding an API key that was typed in code which is to be published."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from onrecord.support.faults import Fault

# The well-known shapes, by whose they are.
SHAPES = {
    "an Anthropic key": r"sk-ant-[\w-]{32,}",
    "an OpenAI key or the like": r"sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{32,}|[A-Za-z0-9]{32,})",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{30,}",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Google key": r"AIza[\w-]{35}|GOCSPX-[\w-]{28}",
    "an AWS key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a Slack token": r"xox[abeprs]-\d[\w-]{20,}|hooks\.slack\.com/services/\w+/\w+/\w{20,}",
    "a Stripe key": r"[sr]k_live_[A-Za-z0-9]{24,}",
    "a Groq key": r"gsk_[A-Za-z0-9]{40,}",
    "an xAI key": r"xai-[A-Za-z0-9]{60,}",
    "a Perplexity key": r"pplx-[A-Za-z0-9]{40,}",
    "a Replicate token": r"r8_[A-Za-z0-9]{37}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a private key": r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\\n|[\s\"'])+[\w+/]{20,}",
}
# Each has one of these, and most files have none.
SIGNS = (
    *(
        b"sk-",
        b"hf_",
        b"ghp_",
        b"gho_",
        b"ghu_",
        b"ghs_",
        b"ghr_",
        b"github_pat_",
        b"glpat-",
        b"AIza",
    ),
    *(b"GOCSPX-", b"AKIA", b"ASIA", b"xox", b"hooks.slack", b"k_live_", b"gsk_", b"xai-", b"pplx-"),
    *(b"r8_", b"pypi-AgE", b"PRIVATE KEY"),
)
FIX = (
    "Read it from os.environ. If this file was ever committed or published, revoke the key. "
    "If it is no key, write it as two strings."
)


def typed_in(root: Path, paths: Iterable[str]) -> list[Fault]:
    """A fault for each key in these files. It does not repeat the key."""
    faults = []
    for path in paths:
        data = b""
        with suppress(OSError), open(f"{root}/{path}", "rb") as file:  # one that is gone has none
            data = file.read()
        if not any(sign in data for sign in SIGNS):
            continue
        text = data.decode(errors="replace")
        for whose, shape in SHAPES.items():
            for found in re.finditer(rf"(?<![A-Za-z0-9])(?:{shape})", text):
                if not _is_a_placeholder(found[0]):
                    line = text.count("\n", 0, found.start()) + 1
                    cause = f"this line holds what looks like {whose}, and the file is published"
                    faults.append(Fault(f"{path}:{line}", cause, FIX))
    return faults


def _is_a_placeholder(key: str) -> bool:
    return key.endswith("EXAMPLE") or bool(re.search(r"[xX0]{12}", key))
