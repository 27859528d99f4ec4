"""Refreshes the generated files of the bindings, or checks that they are current."""

import argparse
import sys
from pathlib import Path

from . import cpp, fortran, python
from .header import GenerationError, parse
from .methods import derive

ROOT = Path(__file__).resolve().parents[2]
BACK_ENDS = fortran, cpp, python


def generate() -> dict[Path, str | None]:
    """The text of each generated file, or None for one that should no longer exist."""
    interface = derive(parse((ROOT / "include/cuesim.h").read_text(encoding="utf-8")))
    texts: dict[str, str] = {}
    files: dict[Path, str | None] = {}
    gaps = []
    for back_end in BACK_ENDS:
        language = back_end.LANGUAGE
        gaps += language.check_coverage(ROOT, interface, back_end.generated_methods(interface))
        texts |= back_end.generate(ROOT, interface)
        files |= dict.fromkeys((ROOT / language.generated).glob("*.inc"))
    if gaps:
        raise GenerationError("\n".join(gaps))
    return files | {ROOT / path: text for path, text in texts.items()}


def main() -> None:
    """Touches only the files that change, so that nothing is compiled again in vain."""
    arguments = argparse.ArgumentParser(prog="generate", description=__doc__)
    arguments.add_argument("--check", action="store_true", help="fail if a file is stale")
    check = arguments.parse_args().check
    try:
        files = generate()
    except GenerationError as error:
        sys.exit(str(error))
    stale = {
        path: text
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }
    if check and stale:
        names = "".join(f"\n  {path.relative_to(ROOT)}" for path in sorted(stale))
        sys.exit(f"These files are stale. Run `make generate`.{names}")
    for path, text in stale.items():
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
