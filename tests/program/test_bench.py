"""ktour bench, in runs as short as it allows."""
import csv
import io
import json
import os
import pathlib
import signal
import subprocess
import xml.etree.ElementTree

import pytest

from test_limits import is_instrumented

GOLDEN = pathlib.Path(__file__).resolve().parents[1] / "golden" / "benchmark-1.json"
SVG = "{http://www.w3.org/2000/svg}"
BRIEF = "bench --duration 0.1s --workload search"


def saved(ktour, name):
    return json.loads((ktour.folder / name).read_text())


def test_a_presets_sweep_gives_rates_scores_and_a_plot(ktour):
    done = ktour.run("bench --workload frontier --threads 2,1 --repeats 1 --json -o scaling.svg")
    assert "should take" in done.stderr
    report = json.loads(done.stdout)
    assert report["machine"]["usable_threads"] >= 1 and report["kernel"] and report["compiler"]
    assert (report["preset"], report["workloads_version"]) == ("quick", 1)
    assert report["score"] > 0 and report["single_thread_score"] > 0
    workload, = report["workloads"]
    one, two = workload["results"]
    assert (one["threads"], two["threads"]) == (1, 2)
    assert workload["rate"] == max(one["rate"], two["rate"])
    plot = xml.etree.ElementTree.parse(ktour.folder / "scaling.svg")
    assert len(plot.findall(f"{SVG}circle")) == 2


def test_a_presets_table_ends_with_the_rate_and_csv_agrees(ktour):
    # In so little memory there is no scoring, which this does not need.
    text = ktour("bench --workload search --repeats 1 -t 1 --memory 17M -o b.csv")
    row, = csv.DictReader(io.StringIO((ktour.folder / "b.csv").read_text()))
    assert row["workload"] == "search" and None not in row and None not in row.values()
    assert text.splitlines()[-1].startswith("search rate: ")
    assert float(text.splitlines()[-1].split()[2]) == pytest.approx(float(row["rate"]), rel=1e-3)


def test_a_duration_scores_three_workloads_within_its_memory(ktour):
    job = ktour.command("bench --duration 0.1s -t 1,2 --memory 210M -o r.json")
    done = subprocess.run(["time", "-f", "%M", *job], cwd=ktour.folder, capture_output=True, text=True, check=True)
    assert is_instrumented(ktour) or int(done.stderr.split()[-1]) <= 210 << 10
    report = saved(ktour, "r.json")
    assert [each["name"] for each in report["workloads"]] == ["search", "frontier", "output"]
    assert report["complete"] and report["memory_needed"] <= report["memory_limit"] == 210 << 20
    assert done.stdout.splitlines()[-1].split()[:2] == ["Score:", f"{report['score']:,.0f}"]


@pytest.mark.parametrize("options", [
    "--threads 0", "--threads 1,,2", "--threads 99999", "--repeats 0", "--preset huge", "-o b.png", "-o taken.svg",
    "--json --format csv", "--duration 0", "--duration 1s --preset quick", "--duration 1s --burn-in 1s",
    "--burn-in 1s -t 1,2", "--burn-in 1s --repeats 2", "--workload output", "--pin sockets", f"--label {'x' * 201}",
    "--duration 1s --memory 10M", "a.json", "--compare a.json", "--compare a.json a.json --duration 1s",
    "--compare a.json missing.json", "--compare a.json a.json -o a.json --force"], ids=lambda options: options[:50])
def test_bad_options_are_refused_before_any_work(ktour, options):
    (ktour.folder / "taken.svg").write_text("")
    (ktour.folder / "a.json").write_bytes(GOLDEN.read_bytes())
    ktour.error(f"bench {options}")


def test_the_time_limit_covers_the_whole_sweep(ktour):
    assert "0.1 s" in ktour.error("bench -q --json --preset long --time-limit 0.1s", code=4)


def test_a_burn_in_logs_as_it_goes_and_a_signal_keeps_the_log(ktour):
    with ktour.start("bench --burn-in 9s --workload search -o r.json", text=True) as process:
        logged = next(line for line in process.stdout if line.split()[1:2] == ["search"])
        process.terminate()
        assert "Incomplete: a signal" in process.stdout.read()
    assert process.returncode == 128 + signal.SIGTERM
    report = saved(ktour, "r.json")
    assert report["complete"] is False
    assert float(logged.split()[2]) == pytest.approx(report["intervals"][0]["rate"], rel=1e-3)
    assert "incomplete" in ktour.error("bench --compare r.json r.json")


def test_one_flipped_bit_ends_a_burn_in_with_exit_code_1(ktour):
    if is_instrumented(ktour):
        pytest.skip("the instrument allows no other library before its own")
    fault = """
        #include <dlfcn.h>
        extern "C" unsigned long ZSTD_compress2(void* context, char* to, long room, const char* from, long size) {
            static int calls = 0;
            const auto real = reinterpret_cast<decltype(&ZSTD_compress2)>(dlsym(RTLD_NEXT, "ZSTD_compress2"));
            const unsigned long written = real(context, to, room, from, size);
            if (++calls == 40) to[written / 2] ^= 1;
            return written;
        }"""
    library = ktour.folder / "fault.so"
    subprocess.run(["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", library], input=fault, text=True, check=True)
    done = ktour.run("bench --burn-in 1m --workload output -t 1", code=1, env={"LD_PRELOAD": str(library)})
    assert "a wrong answer" in done.stderr and "on CPU" in done.stderr


@pytest.mark.parametrize("pin, places", [("cores", ["0", "2", "4", "6"]), ("numa", ["0-3", "0-3", "4-7", "4-7"])])
def test_workers_are_placed_on_a_synthetic_machine(ktour, pin, places):
    report = json.loads(ktour(f"{BRIEF} -t 4 --pin {pin} --json", env={"HWLOC_SYNTHETIC": "numa:2 core:2 pu:2"}))
    assert (report["pin"], report["places"]) == (pin, places)


def test_pinning_stays_within_the_cpu_mask(ktour):
    cpu = max(os.sched_getaffinity(0))
    report = json.loads(ktour(f"{BRIEF} -t 2 --pin cores --json", preexec_fn=lambda: os.sched_setaffinity(0, {cpu})))
    assert (report["cpu_mask"], report["places"]) == (str(cpu), [str(cpu)] * 2)


def test_a_label_stays_text(ktour):
    label, shown = '=1+"é", <b>&]]>\x1b[2J\n\uffff', '=1+"é", <b>&]]>\\x1b[2J\\x0a\\xef\\xbf\\xbf'
    assert json.loads(ktour(f"{BRIEF} --label '{label}' --json -o r.json"))["label"] == label
    for job in f"{BRIEF} --label '{label}'", "bench --compare r.json r.json":
        assert shown in ktour(f"{job} -o r.csv --force")
        rows = csv.DictReader(io.StringIO((ktour.folder / "r.csv").read_text()))
        assert {row["label"] for row in rows} == {"'" + shown}
        plot = xml.etree.ElementTree.fromstring(ktour(f"{job} --format svg"))
        assert any(shown in text.text for text in plot.iter(f"{SVG}text"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_result_may_be_saved_again(ktour, encoding):
    text = json.dumps(json.loads(GOLDEN.read_text()), indent=2, sort_keys=True).replace("\n", "\r\n")
    (ktour.folder / "again.json").write_bytes(text.encode(encoding))
    _, again = json.loads(ktour(f"bench --compare {GOLDEN} again.json --json"))["results"]
    assert [each["ratio"] for each in again["ratios"].values()] == [1] * 5


@pytest.mark.parametrize("text, cause", [
    ("", "breaks off"), (GOLDEN.read_text()[:500], "breaks off"), ("[" * 100_000, "nested"), ("{}", "another kind"),
    (GOLDEN.read_text().replace('"format_version":1', '"format_version":2'), "upgrade")], ids=range(5))
def test_a_damaged_result_is_named_with_its_cause(ktour, text, cause):
    (ktour.folder / "bad.json").write_text(text)
    message = ktour.error(f"bench --compare {GOLDEN} bad.json -o c.svg")
    assert "'bad.json'" in message and cause in message and not (ktour.folder / "c.svg").exists()
