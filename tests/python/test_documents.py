"""The docs, the docstrings and the stubs are true."""
import ast
import doctest
import inspect
import pathlib

import ktour


def test_the_guide_to_data_sets_runs(run_page):
    page = run_page("datasets.md", without="Parquet")
    assert 17_500 < len(page["train"]) < 18_500 and page["grids"][0].flat[page["train"][0, 4]] == 5
    assert page["can_finish"][:50].all() and page["can_finish"][50:].mean() < 0.5
    assert page["good_moves"] == [[square for square, n in table.items() if n > 0] for table in page["counts"]]
    assert 0 < page["score"].valid.mean() < 0.5 and page["score"].legal_steps.min() > 20


def test_the_modules_page_runs(run_page):
    assert "tour" in run_page("python.md", without="Parquet")


def test_the_modules_docstring_runs():
    failed, tried = doctest.testmod(ktour)
    assert failed == 0 < tried


def test_everything_public_is_documented():
    page = (pathlib.Path(__file__).resolve().parents[2] / "docs" / "python.md").read_text()
    assert sorted(name for name in vars(ktour) if not name.startswith("_")) == sorted(ktour.__all__)
    for name in ktour.__all__:
        assert inspect.getdoc(getattr(ktour, name)) and f"`{name}" in page


def test_the_stub_has_what_the_extension_has():
    def declared(node):
        return {part.name: part for part in node.body if isinstance(part, (ast.ClassDef, ast.FunctionDef))}

    def compare(node, thing):
        names = {name for name in vars(thing) if not name.startswith("_")}
        assert names == set(declared(node)) - {"__init__"}
        for name, part in declared(node).items():
            if isinstance(part, ast.ClassDef):
                compare(part, getattr(thing, name))
            elif not part.decorator_list:  # pybind11 begins a docstring with the signature
                assert getattr(thing, name).__doc__.count(": ") == len(part.args.posonlyargs + part.args.args), name

    compare(ast.parse(pathlib.Path(ktour.__file__).with_name("_core.pyi").read_text()), ktour._core)
