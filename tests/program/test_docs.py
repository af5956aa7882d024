"""What the README, the docs and the program's own help show must be true."""
import pathlib
import re
import subprocess

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "results" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def without_timing(text):
    return re.sub(r"in [\d.]+ s( on \d+ threads?)?|\([\d.]+ MiB\)", "", text).split()


def commands_of(ktour):
    listing = ktour("--help").split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def test_the_readmes_commands_print_what_it_shows(ktour, tmp_path):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    steps = [step.split("\n", 1) for block in blocks for step in block.split("$ ")[1:]]
    assert len(steps) >= 5
    for command, shown in steps:
        line = command.replace("scripts/run", ktour.path)
        done = subprocess.run(line, shell=True, cwd=tmp_path, text=True, check=False, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
        assert without_timing(done.stdout) == without_timing(shown), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings], name


@pytest.mark.parametrize("name, shown", [("count_tours", "6637920\n1240\n"), ("visit_tours", "a1 16\n"),
                                         ("take_batches", "728 tours, the last from e1\n"),
                                         ("write_and_verify", "1000 valid\nnone: ")])
def test_the_librarys_examples_are_the_compiled_ones(ktour, tmp_path, name, shown):
    assert (ROOT / "examples" / f"{name}.cpp").read_text() in (ROOT / "docs" / "library.md").read_text()
    program = pathlib.Path(ktour.path).parent / "examples" / name
    assert shown in subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, check=True).stdout


def test_the_man_page_and_completions_have_every_option(ktour):
    man, zsh = ktour("--man-page").replace("\\-", "-"), ktour("--completion zsh")
    assert len(commands_of(ktour)) == 14
    for command in commands_of(ktour):
        text = ktour(f"{command} --help")
        assert "Examples:" in text and f'.SH "ktour {command} ' in man
        options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE))
        assert set(bash_completions(ktour, f"ktour {command} --")) == options | {"--help"}
        assert all(option in man and f"{option}[" in zsh for option in options)


def bash_completions(ktour, line):
    script = ktour("--completion bash") + f"""
        COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _ktour; echo "${{COMPREPLY[@]}}" """
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout.split()


def test_bash_completes_commands_and_choices(ktour):
    assert bash_completions(ktour, "ktour co") == ["count", "convert"]
    assert bash_completions(ktour, "ktour count 6x6 --engine f") == ["frontier"]
