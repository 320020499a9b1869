# Installs what this notebook needs, if it is missing.
def install_missing(book: str | None, others: dict[str, str]) -> None:
    """`book` is the package at its repository's address, and `others` gives the requirement for each other name."""
    import importlib.metadata
    import importlib.util
    import pathlib
    import subprocess
    import sys

    missing = [wanted for name, wanted in others.items() if not list(importlib.metadata.distributions(name=name))]
    # Look without importing: an unrelated package has the same name, and an earlier edition lacks `practice`.
    found = importlib.util.find_spec("companion")
    folders = (found.submodule_search_locations or []) if found else []
    if not any(pathlib.Path(folder, "practice").is_dir() for folder in folders):
        if book is None:
            raise ModuleNotFoundError(
                "This notebook needs the book's package, which is not on PyPI. In a copy of the book's repository, "
                f'run\n    "{sys.executable}" -m pip install .\nand then restart the kernel.'
            )
        missing.append(book)
    if missing:
        print("Installing", ", ".join(missing))
        pip = subprocess.run([sys.executable, "-m", "pip", "install", *missing], capture_output=True, text=True)
        if pip.returncode:
            raise RuntimeError(f"pip could not install them:\n{pip.stderr}")
        importlib.invalidate_caches()
        print("Done. If an import fails below, restart the kernel.")
