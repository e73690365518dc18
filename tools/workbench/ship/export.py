# SPDX-License-Identifier: GPL-2.0
"""`make series` and `make apply`: the series as mail and as commits."""

from pathlib import Path

from ..base import git
from ..base.process import Failure, say
from ..base.target import Target, kernel_version
from ..trees import mail, stack, tree
from ..trees.sources import Source


def series(target: Target) -> None:
    for work in (tree.linux(target.patched()), tree.qemu(target)):
        out = mail.directory(target, work)
        say(f"{len(mail.write(work, out))} patches and a cover letter for {work.source.title}:")
        print(out, flush=True)
        if names := mail.postings(work.series):
            whole = stack.build(work.plan, work.fuzz)
            for name in names:
                out = mail.topic_directory(target, work, name)
                say(f"  {len(mail.write_topic(work, whole, name, out)):2} of them in {out}")


def apply(target: Target) -> None:
    """Commit the series to a new branch of the user's tree, or leave that as it was."""
    if not target.ksrc:
        raise Failure("name your kernel's git tree: make apply KSRC=dir")
    repo, branch = target.ksrc, "perf-samples"

    def must(why: str, *args: str | Path) -> str:
        done = git.as_user(repo, *args)
        if done.returncode:
            raise Failure(f"KSRC={repo} {why}\n  {done.stderr.strip()}".rstrip())
        return done.stdout.strip()

    if Path(must("is not a git tree", "rev-parse", "--show-toplevel")) != repo:
        raise Failure(f"KSRC={repo} is not the top of a git tree")
    head = must("has no commit", "rev-parse", "--verify", "HEAD")
    if dirty := must("cannot be read", "status", "--porcelain", "--untracked-files=no"):
        raise Failure(f"KSRC={repo} has uncommitted changes; commit or stash them:\n{dirty}")
    if must("cannot be read", "branch", "--list", branch):
        raise Failure(f"KSRC={repo} already has a branch {branch}")
    who = must("has no user.name and user.email to commit with", "var", "GIT_COMMITTER_IDENT")

    # All patches are applied in memory first, so a conflict changes nothing.
    source = Source(f"KSRC={repo}", head, repo, kernel_version(repo))
    layers = stack.wanted(tree.linux_plan(target.patched(), source))
    stack.commit(repo, head, layers, f"refs/heads/{branch}", who)
    try:
        must("has files in the way", "switch", "--no-overwrite-ignore", branch)
    except Failure:
        git.as_user(repo, "branch", "-D", branch)
        raise
    print(f"{repo} is on the new branch {branch}, {len(layers)} commits ahead")
