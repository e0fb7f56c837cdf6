"""The ``eac-widgets`` command: the course in JupyterLab, or the dashboards as an app."""

import argparse
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from eac_widgets._kernels import disk_cache
from eac_widgets.course.notebooks import copy_notebooks
from eac_widgets.precompile import compile_kernels, compiling_in_background

_FOLDER = "eac-lessons"
_PIP = f"    {sys.executable} -m pip install"
_WITHOUT_SOLUTIONS = "leave the solutions out of the exercises"
_PAGES = "`eac-widgets pages` writes the course as web pages that need no Python and no network."
_COMPILE = (
    "`eac-widgets compile` compiles the kernels ahead: for every user, if run by one who can write "
    "to the installed package."
)


def main(arguments: list[str] | None = None) -> None:
    command, *rest = (sys.argv[1:] if arguments is None else arguments) or [_FOLDER]
    if command == "compile":
        argparse.ArgumentParser("eac-widgets compile", description=_COMPILE).parse_args(rest)
        _compile()
    elif command == "pages":
        _write_pages(rest)
    else:
        _serve([command, *rest])


def _serve(arguments: list[str]) -> None:
    parser = _parser()
    own, passed_on = _parse(parser, arguments)
    if version("ipywidgets").startswith("7."):  # It is allowed only for Colab's sake.
        sys.exit(f"JupyterLab and Voilà need ipywidgets 8. To get it:\n{_PIP} --upgrade ipywidgets")
    if own.folder == "app":
        _serve_app(own.ip, own.max_visitors, passed_on)
        return
    folder = Path(own.folder).expanduser().resolve()
    try:
        copied, kept = copy_notebooks(folder, solutions=not own.without_solutions)
    except OSError as error:
        parser.error(f"cannot copy the notebooks to {folder}: {error.strerror}.")
    print(f"Notebooks in {folder}: {copied} copied, {kept} already there and kept.", flush=True)
    _open_lab(folder, own.ip, passed_on)


def _write_pages(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("eac-widgets pages", description=_PAGES)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--without-solutions", action="store_true", help=_WITHOUT_SOLUTIONS)
    parser.add_argument("--overwrite", action="store_true", help="replace pages that exist")
    own = parser.parse_args(arguments)
    from eac_widgets.course.pages import write_pages

    folder = own.folder.expanduser().resolve()
    try:
        index = write_pages(folder, solutions=not own.without_solutions, overwrite=own.overwrite)
    except OSError as error:
        parser.error(f"cannot write {error.filename}: {error.strerror}.")
    print(f"The course starts at {index}.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "eac-widgets",
        usage="%(prog)s [FOLDER | app | pages FOLDER | compile] [options]",
        description="Copy the course to FOLDER, keeping any notebook that is already there, and "
        "open it in JupyterLab. `eac-widgets app` serves the dashboards without code instead. "
        f"Both compile the kernels in the background. {_PAGES} {_COMPILE}",
        epilog="Other options, such as --port 8899, go to JupyterLab or Voilà.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", default=_FOLDER, metavar="FOLDER", help="default: %(default)s"
    )
    parser.add_argument(
        *("--ip", "--ServerApp.ip", "--Voila.ip"),
        default="127.0.0.1",
        help="the address to listen on; default: %(default)s, this computer only",
    )
    parser.add_argument(
        "--max-visitors", type=int, default=30, help="of the app, at one time; default: %(default)s"
    )
    parser.add_argument("--without-solutions", action="store_true", help=_WITHOUT_SOLUTIONS)
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser


def _parse(
    parser: argparse.ArgumentParser, arguments: list[str]
) -> tuple[argparse.Namespace, list[str]]:
    joined: list[str] = []
    flags = "--no-browser", "--without-solutions"
    for argument in arguments:
        # In "--port 8899", argparse would take the value of an unknown option for the folder.
        before = joined[-1] if joined else ""
        wants_value = before.startswith("--") and "=" not in before and before not in flags
        if wants_value and not argument.startswith("-"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    own, passed_on = parser.parse_known_args(joined)
    return own, passed_on + ["--no-browser"] * own.no_browser


def _open_lab(folder: Path, ip: str, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    place = [f"--ServerApp.root_dir={folder}", "--LabApp.default_url=/lab/tree/explorer.ipynb"]
    with compiling_in_background():
        LabApp.launch_instance([*place, f"--ip={ip}", "--allow-root", *options])


def _serve_app(ip: str, max_visitors: int, options: list[str]) -> None:
    if find_spec("voila") is None:
        sys.exit(
            f"eac-widgets app needs Voilà, which the extra `app` installs. To add it:\n{_PIP} voila"
        )
    from eac_widgets.serving import serve

    with compiling_in_background():
        serve(ip, max_visitors, options)


def _compile() -> None:
    folder = disk_cache.writable_folder()
    if folder is None:
        tried = " or ".join(str(folder.parent) for folder in disk_cache.folders())
        sys.exit(f"Cannot write to {tried}. Set NUMBA_CACHE_DIR to a folder for the kernels.")
    disk_cache.use_only(folder)

    def report(stage: str, done: float) -> None:
        if sys.stdout.isatty():
            print(f"{stage}: {done:.0%}", end="\r", flush=True)

    compile_kernels(report)
    print(f"The kernels for this kind of processor are in {folder}.")
    if disk_cache.is_private(folder):
        print("They serve only you, as you cannot write to the installed package.")
