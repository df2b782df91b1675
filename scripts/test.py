#!/usr/bin/env python3
"""Runs the Rust and the Python tests. Needs only Rust, a C compiler and Python: the rest goes into .venv."""

from common import VENV, arguments, make_venv, pip, run


def main() -> None:
    parser = arguments(__doc__, "dev")
    parser.add_argument("--only", choices=["rust", "python"], help="run one half")
    options = parser.parse_args()
    python = make_venv(VENV)
    if options.only != "rust":
        pip(python, "install", "--editable", ".[test]", profile=options.profile)
    if options.only != "python":
        # PyO3's build script needs a Python, and there may be none by its usual name.
        env = {"PYO3_PYTHON": str(python)}
        run("cargo", "test", "--workspace", "--locked", "--no-fail-fast", "--profile", options.profile, env=env)
    if options.only != "rust":
        run(python, "-m", "pytest")


if __name__ == "__main__":
    main()
