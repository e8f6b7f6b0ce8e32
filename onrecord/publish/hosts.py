"""What the common static hosts will refuse."""

from onrecord.support.faults import Fault

FILE_BYTES, SITE_BYTES = 25 * 2**20, 10**9


def warnings(sizes: dict[str, int]) -> list[Fault]:
    """Warn of each file, and of a whole site, that is too large for a common host."""
    fix = "Use another host, or keep large data elsewhere and give its address as a `source`."
    causes = {
        f"site/{path}": f"it is {size / 2**20:.0f} MiB, and Cloudflare Pages takes 25 MiB a file"
        for path, size in sizes.items()
        if size > FILE_BYTES
    }
    if (total := sum(sizes.values())) > SITE_BYTES:
        causes["site"] = f"it is {total / 1e9:.1f} GB, and GitHub Pages takes 1 GB"
    return [Fault(place, cause, fix, warning=True) for place, cause in causes.items()]
