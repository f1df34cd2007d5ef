"""Notebooks run and written as HTML pages that need no internet."""

import html
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter

from embedlab.core.guards import quoted
from embedlab.course.execute import CellError, execute, parameter_names, read
from embedlab.course.handout import hand_out, has_blanks

STYLE = """
body { font: 16px/1.5 sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em; color: #222 }
pre { font-size: 13px; overflow-x: auto; margin: 0; padding: 0.6em }
.input_area { background: #f5f5f5; margin: 0.8em 0 }
.prompt, .anchor-link { display: none }
.output_subarea { overflow-x: auto; margin: 0.5em 0 }
table { border-collapse: collapse; border: 0; font-size: 14px }
th, td { padding: 0.2em 0.7em; border: 0; border-bottom: 1px solid #ddd }
blockquote { border-left: 4px solid #ddd; margin-left: 0; padding-left: 1em }
img { max-width: 100% }
"""
# Every page that any version wrote has this line.
SIGNATURE = ".prompt, .anchor-link { display: none }"


def publish(folder: Path, only: list[str], parameters: dict[str, Any]) -> bool:
    """Write `folder`/html, and say whether all went well. An empty folder gets embedlab's notebooks.

    `folder` may be the path of one notebook.
    """
    if folder.suffix == ".ipynb" or folder.is_file():
        if not folder.is_file():
            raise FileNotFoundError(f"There is no notebook {folder}.")
        folder, chosen = folder.parent, [folder]
    else:
        if not any(folder.glob("*.ipynb")):
            hand_out(folder)
        chosen = _chosen(_notebooks(folder), only)
    solved = _without_unsolved({path: read(path) for path in chosen})
    names = {path: parameter_names(notebook) for path, notebook in solved.items()}
    if unknown := set(parameters).difference(*names.values()):
        known = ", ".join(sorted(set().union(*names.values())))
        raise ValueError(
            f"No notebook has the parameter {', '.join(sorted(unknown))}. They have: {known}."
        )

    (site := folder / "html").mkdir(exist_ok=True)
    for page in [site / f"{stem}.html" for stem in ("index", *(path.stem for path in names))]:
        if page.exists() and SIGNATURE.encode() not in page.read_bytes():
            raise FileExistsError(
                f"{page} was not written by embedlab, and would be replaced. Move it first."
            )
    failed = []
    for path, accepted in names.items():
        print(f"Running {path.name}", flush=True)
        try:
            notebook = execute(
                path, {name: parameters[name] for name in parameters if name in accepted}
            )
        except CellError as error:
            print(f"embedlab: {error}", file=sys.stderr)
            failed.append(path)
            continue
        # The basic template, since the others load scripts from the internet.
        body, _ = HTMLExporter(template_name="basic", embed_images=True).from_notebook_node(
            notebook, {"metadata": {"path": str(folder)}}
        )
        _write(
            site / f"{path.stem}.html",
            path.stem,
            re.sub(r'(href="[^":]*)\.ipynb"', r'\1.html"', body),
        )

    def entry(path: Path) -> str:
        name = html.escape(path.stem)
        if path in failed or not (site / f"{path.stem}.html").exists():
            return f"<li>{name} ({'failed' if path in failed else 'not run'})</li>"
        return f'<li><a href="{quote(path.stem)}.html">{name}</a></li>'

    _write(
        site / "index.html",
        "Notebooks",
        f"<h1>Notebooks</h1><ul>{''.join(map(entry, _notebooks(folder)))}</ul>",
    )
    print(f"Wrote {site / 'index.html'}")
    return not failed


def _notebooks(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def _without_unsolved(notebooks: dict[Path, Any]) -> dict[Path, Any]:
    unsolved = [path for path, notebook in notebooks.items() if has_blanks(notebook)]
    advice = "Fill in each ..., or name a new folder to get the solved notebooks."
    if len(unsolved) == len(notebooks):
        raise ValueError(
            f"These are student copies with unsolved exercises: {quoted(p.name for p in unsolved)}. {advice}"
        )
    for path in unsolved:
        print(f"Left out {path.name}, which has unsolved exercises. {advice}")
    return {path: notebook for path, notebook in notebooks.items() if path not in unsolved}


def _chosen(paths: list[Path], only: list[str]) -> list[Path]:
    matches = {name: [path for path in paths if Path(name).name in path.name] for name in only}
    if unmatched := [name for name, found in matches.items() if not found]:
        raise ValueError(
            f"No notebook is named {unmatched[0]!r}. There are: {', '.join(p.stem for p in paths)}."
        )
    return sorted({path for found in matches.values() for path in found}) or paths


def _write(path: Path, title: str, body: str) -> None:
    style = STYLE + HtmlFormatter().get_style_defs(".highlight pre")
    head = f'<meta charset="utf-8"><title>{html.escape(title)}</title><style>{style}</style>'
    path.write_text(
        f'<!DOCTYPE html><html lang="en"><head>{head}</head><body>{body}</body></html>',
        encoding="utf-8",
    )
