"""`hone report`, in Chromium. Screenshots are left in build/screenshots."""

import html
import json
import re

from harness import BUILD, run

BROWSER = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-quic",
           "--no-first-run", "--disable-background-networking", "--disable-component-update",
           "--disable-sync", "--window-size=1200,3000"]

# Appended to a page: what it drew, and the share of each canvas that is painted.
PROBE = """<script>
const painted = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.filter((byte, index) => index % 4 == 3 && byte).length / (canvas.width * canvas.height);
document.title = JSON.stringify({
    text: document.querySelector("main").innerText, injected: window.injected ?? false,
    figures: [...document.querySelectorAll("figure")].map((figure) => {
        const canvas = figure.querySelector("canvas");
        return [figure.firstChild.textContent, painted(canvas),
                Chart.getChart(canvas).data.datasets.map((set) => set.data)];
    })});
</script>"""


def view(project, name):
    page = project.root / "probed.html"
    page.write_bytes(project.read("hone-report.html") + PROBE.encode())
    (BUILD / "screenshots").mkdir(exist_ok=True)
    dom = run([*BROWSER, f"--user-data-dir={project.root}/browser", "--dump-dom",
               f"--screenshot={BUILD}/screenshots/{name}.png", page.as_uri()]).stdout
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom, re.S).group(1)))
    assert all(painted > 0.01 for _, painted, _ in seen["figures"]) and not seen["injected"]
    return seen["text"], {re.split(r" \(|:", caption)[0]: data
                          for caption, _, data in seen["figures"]}


def test_a_tuning_run_is_drawn(tuned):
    tuned.run("hone report")
    text, figures = view(tuned, "tune")
    assert list(figures) == ["Progress", "Gain per file", "Gain per function",
                             "What each step was worth"]
    total = tuned.summary["total"]
    assert sum(figures["Gain per file"][0]) == total["baseline"] - total["tuned"]
    assert figures["Progress"][0][0] == {"x": 0, "y": total["baseline"]} and "mixed.c" in text


def test_a_trade_off_front_is_drawn(project):
    project.edit("Makefile", "-Oz", "-O3")
    result = project.tune("--probes=20", "--limit=size=95%", "--run=./app", objective="ops")
    project.run("hone report")
    text, figures = view(project, "front")
    front, shipped, baseline, _, limit = figures["Trade-off front"]
    assert len(front) == sum(candidate["front"] for candidate in result["candidates"]) > 1
    assert shipped[0]["x"] == project.size("app") <= limit[0]["x"] < baseline[0]["x"]
    assert "What each choice seemed to do to size" in figures and "Outcome: gain" in text


def test_studies_are_drawn_and_names_stay_text(project):
    name = '</script><script>window.injected=1</script><img src=x onerror="window.injected=1">é'
    landscape = project.study("landscape", "--pool=classic:pon", "--length=4", f"--name={name}")
    project.study("compare", "--search=auto,hc-10", "--seeds=2", "--probes=20")
    project.study("subspace", "--seeds=2", "--probes=3")
    project.study("score", "pn")
    project.run("hone report")
    text, figures = view(project, "study")
    assert name in text and "Sequences on app" in text
    assert {"Distribution of local minima", "Downhill steps to a minimum", "Best so far",
            "Probability of a downhill step against patience",
            "Letters in the winners"} < set(figures)
    assert abs(sum(figures["Distribution of scores"][0]) - 100) < 1e-6
    assert len(figures["Surface"][0]) == 81 and len(figures["Cost against improvement"]) == 2

    project.write("saved.json", "\ufeff" + json.dumps(landscape, indent=1).replace("\n", "\r\n"))
    project.run("hone report saved.json -o other.html")
    assert b'"kind":"landscape"' in project.read("other.html")
    assert b'"kind":"compare"' not in project.read("other.html")


def test_recipes_for_another_llvm_are_passed_over(tuned):
    tuned.edit("hone.lock", "llvm 22", "llvm 23")
    tuned.edit("hone.lock", "  module ", "  module future-step ")
    tuned.run("hone report")
    assert b'"explained":[]' in tuned.read("hone-report.html")


def test_bad_input_is_named(project):
    assert "nothing to report" in project.run("hone report", status=1).stderr
    assert not (project.root / ".hone").exists()
    project.write("a.json", "{\n,")
    assert "a.json:2" in project.run("hone report a.json", status=1).stderr
    project.write("a.json", "[]")
    assert "is not the --json output" in project.run("hone report a.json", status=1).stderr
