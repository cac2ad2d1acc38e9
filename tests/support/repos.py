"""Real git repositories in temporary folders."""

import os
import subprocess
from textwrap import dedent


def macro(name, value=1, comment=""):
    return f"{comment and '// ' + comment}\n#define {name} {value}\n#if {name}\nslow_path();\n#endif\n"


class Code:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main", "--template=")

    def git(self, *args, date="2024-03-05"):
        when = f"{date}T23:30:00-05:00"  # the next day in UTC, which no date may show
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        speed = ["-c", "maintenance.auto=false", "-c", "core.compression=1"]
        env = os.environ | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        done = subprocess.run(["git", *identity, *speed, *args], cwd=self.path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    def commit(self, files, date="2024-03-05", message="Change"):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", f"--message={message}", date=date)
        return self.git("rev-parse", "HEAD")

    def configure(self, text):
        self.commit({".github/stopgap.yml": text})

    def lose(self, name):
        """Takes a file's content out of the object store, as a partial copy would lack it."""
        blob = self.git("rev-parse", f"HEAD:{name}")
        (self.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
