#!/usr/bin/env python3
"""Runs the Rust and the Python tests. Needs only Rust, a C compiler and Python: the rest goes into .venv."""

from common import VENV, arguments, make_venv, pip, run

RAY_TESTS = "bindings/python/tests/test_ray.py"


def main() -> None:
    parser = arguments(__doc__, "dev")
    parser.add_argument("--only", choices=["rust", "python", "ray"], help="run one part; Ray's slow tests run only so")
    options = parser.parse_args()
    python = make_venv(VENV)
    if options.only in (None, "rust"):
        # PyO3's build script needs a Python, and there may be none by its usual name.
        env = {"PYO3_PYTHON": str(python)}
        run("cargo", "test", "--workspace", "--locked", "--no-fail-fast", "--profile", options.profile, env=env)
    if options.only in (None, "python"):
        pip(python, "install", "--editable", ".[test]", profile=options.profile)
        run(python, "-m", "pytest", "--ignore", RAY_TESTS)
    if options.only == "ray":
        pip(python, "install", "--editable", ".[test,ray]", profile=options.profile)
        run(python, "-m", "pytest", RAY_TESTS)


if __name__ == "__main__":
    main()
