// Draws the results that the page holds. Names reach the page only as text nodes and on canvases.
"use strict";

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#882255"];
const MARKS = ["circle", "triangle", "rect", "rectRot", "cross", "star", "crossRot", "rectRounded"];
const MOST_BARS = 20;
const LABEL_END = 16; // Characters kept at each end of a long name.
const BINS = 50;

const main = document.querySelector("main");
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;

const colour = (index) => COLOURS[index % COLOURS.length];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const number = (value) => (value === null ? "rejected" : value.toLocaleString("en"));
const percent = (part, whole) => (part === null || !whole ? "" : `${((100 * part) / whole).toFixed(1)}%`);

function add(parent, tag, text) {
    const element = parent.appendChild(document.createElement(tag));
    if (text !== undefined) element.textContent = text;
    return element;
}

function groupBy(items, key) {
    const groups = new Map();
    for (const item of items) {
        if (!groups.has(key(item))) groups.set(key(item), []);
        groups.get(key(item)).push(item);
    }
    return groups;
}

function section(title, text, rows) {
    add(main, "h2", title);
    add(main, "p", text);
    if (rows) {
        const table = add(main, "table");
        rows.forEach((cells, index) => {
            const row = add(table, "tr");
            cells.forEach((cell) => add(row, index ? "td" : "th", cell));
        });
    }
    return Object.assign(add(main, "div"), { className: "figures" });
}

// `x` and `y` are Chart.js scales, each with its title as `text`.
function chart(figures, caption, { type, labels, datasets, x, y, height = 300, ...options }) {
    const figure = add(figures, "figure");
    add(figure, "figcaption", caption);
    const box = add(figure, "div");
    box.style.height = `${height}px`;
    const canvas = add(box, "canvas");
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", caption);
    const scale = ({ text, ...rest }) => ({ title: { display: Boolean(text), text }, ...rest });
    new Chart(canvas, {
        type,
        data: {
            labels,
            datasets: datasets.map((set, index) => (
                { borderColor: colour(index), backgroundColor: colour(index), ...set })),
        },
        options: {
            ...options,
            scales: { x: scale(x), y: scale(y) },
            plugins: { legend: { display: datasets.length > 1, labels: { usePointStyle: true } }, ...options.plugins },
        },
    });
}

// The largest of some [name, value] pairs, whichever their sign.
function ranking(figures, caption, text, pairs) {
    const all = pairs.filter(([, value]) => value).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
    const shown = all.slice(0, MOST_BARS).sort((a, b) => b[1] - a[1]);
    if (!shown.length) return;
    const shorten = (name) => (
        name.length > 2 * LABEL_END + 1 ? `${name.slice(0, LABEL_END)}\u2026${name.slice(-LABEL_END)}` : name);
    chart(figures, all.length > shown.length ? `${caption} (the largest ${shown.length} of ${all.length})` : caption, {
        type: "bar", indexAxis: "y", height: Math.max(300, 70 + 20 * shown.length),
        labels: shown.map(([name]) => shorten(name)),
        datasets: [{
            data: shown.map(([, value]) => value), maxBarThickness: 24,
            backgroundColor: shown.map(([, value]) => colour(value > 0 ? 0 : 1)),
        }],
        x: { text }, y: { ticks: { autoSkip: false } },
        plugins: { tooltip: { callbacks: { title: ([item]) => shown[item.dataIndex][0] } } },
    });
}

function counts(figures, caption, x, y, values, label = String) {
    chart(figures, caption, {
        type: "bar", labels: values.map((_, index) => label(index)), datasets: [{ data: values, maxBarThickness: 48 }],
        x: { text: x }, y: { text: y },
    });
}

function drawProgress(figures, { progress, unit }) {
    chart(figures, "Progress", {
        type: "scatter",
        datasets: [{ data: progress.map(({ probes, best }) => ({ x: probes, y: best })), showLine: true, stepped: true, pointRadius: 1 }],
        x: { text: "probes" }, y: { text: `best so far, in ${unit}` },
    });
}

const effortOf = (result) => (
    `${number(result.probes)} probes of ${result.search} in the ${result.pool} pool, in ${result.seconds.toFixed(0)} s.`);

// The first objective against another.
function drawFront(figures, { measures, candidates, ending }, index) {
    const [first, other] = [measures[0], measures[index]];
    const points = (chosen) => chosen.map(({ scores }) => ({ x: scores[index], y: scores[0] })).sort((a, b) => a.x - b.x);
    const mark = (label, key, pointStyle) => ({ label, data: [{ x: other[key], y: first[key] }], pointStyle, pointRadius: 8, order: -1 });
    const heights = [first.baseline, ...candidates.map(({ scores }) => scores[0])];
    const limit = [Math.min(...heights), Math.max(...heights)].map((y) => ({ x: other.limit, y }));
    chart(figures, `Trade-off front: ${first.objective} against ${other.objective}`, {
        type: "scatter",
        datasets: [
            { label: "front", data: points(candidates.filter(({ front }) => front)), showLine: measures.length === 2, stepped: true, pointRadius: 4 },
            mark(["gain", "kept"].includes(ending) ? "shipped" : "best tried", "tuned", "rectRot"), mark("baseline", "baseline", "triangle"),
            { label: "others", data: points(candidates.filter(({ front }) => !front)), backgroundColor: "#bbb", borderColor: "#bbb" },
            ...(other.limit === null ? [] : [{ label: "limit", data: limit, showLine: true, borderDash: [6, 4], pointRadius: 0, pointStyle: "line" }])],
        x: { text: `${other.objective}, in ${other.unit}` }, y: { text: `${first.objective}, in ${first.unit}` },
    });
}

function drawProgram(result) {
    const { measures } = result;
    const saved = (ratio) => (ratio === null ? "" : percent(1 - ratio, 1));
    const row = (measure, remark) => [`${measure.objective}${remark}, in ${measure.unit}`, number(measure.baseline), number(measure.tuned),
        saved(measure.ratio), measure.pairs ? `${saved(measure.interval[1])} to ${saved(measure.interval[0])}` : "exact"];
    const figures = section(`Tuning for ${result.objective}`, `${effortOf(result)} Outcome: ${result.ending}.`, [
        ["objective", "baseline", ["gain", "kept"].includes(result.ending) ? "tuned" : "best tried", "saved", "95% interval"],
        ...measures.map((measure) => row(measure, "")), ...(result.validation ?? []).map((measure) => row(measure, " under --validate"))]);
    measures.slice(1).forEach((_, index) => drawFront(figures, result, index + 1));
    drawProgress(figures, result);
    measures.forEach(({ objective }, index) => ranking(figures, `What each choice seemed to do to ${objective}`, "% saved, by the search's model",
        result.effects.map(({ what, saved_percent: percents }) => [what, percents[index]])));
}

function drawTuning(result) {
    const { total, unit, files } = result;
    const row = (name, { baseline, tuned }) => [name, number(baseline), number(tuned), percent(baseline - tuned, baseline)];
    const figures = section(
        `Tuning for ${result.objective}`, effortOf(result),
        [[unit, "baseline", "tuned", "saved"], ...files.map((file) => row(file.source, file)), row("total", total),
            ...result.images.map((image) => row(`${image.path} (linked)`, image))]);
    drawProgress(figures, result);
    ranking(figures, "Gain per file", `${unit} saved`, files.map((file) => [file.source, file.baseline - file.tuned]));
    ranking(figures, "Gain per function", `${unit} saved; inlining and outlining move them between functions`,
        files.flatMap((file) => file.functions.map(({ name, baseline, tuned }) => [name, baseline - tuned])));
    const parts = (result.explained ?? []).flatMap((file) => file.parts).filter((part) => part.what && part.worth);
    const name = ({ part, what }) => (part === "inline" ? "inlining decisions" : what.split(/[<=]/)[0]);
    ranking(figures, "What each step was worth", `${unit} lost without it, summed over its uses`,
        [...groupBy(parts, name)].map(([step, uses]) => [step, sum(uses.map((use) => use.worth))]));
}

const aboveBest = (result, score) => 100 * (score / result.best - 1);

// Bins of equal width, from the best score to `widest` percent above it.
function bin(result, widest, pairs) {
    const bins = Array(BINS).fill(0);
    for (const [score, count] of pairs)
        bins[Math.min(BINS - 1, Math.floor((BINS * aboveBest(result, score)) / widest))] += count;
    return bins;
}

const widthOf = (results) => Math.max(1, Math.ceil(Math.max(...results.map((result) => aboveBest(result, result.worst)))));

function histogram(figures, caption, widest, y, datasets) {
    chart(figures, caption, {
        type: "bar", labels: Array.from({ length: BINS }, (_, index) => ((index * widest) / BINS).toFixed(1)), datasets,
        barPercentage: 1, categoryPercentage: 0.9,
        x: { text: "% above the best", ticks: { maxTicksLimit: 10, maxRotation: 0 }, grid: { display: false } }, y,
    });
}

function drawSpace(title, results) {
    const figures = section(title, `Every sequence, in ${results[0].unit}.`, [
        ["program", "sequences", "states", "no steps", "rvzcodtvzcod", "best", "worst", "a best sequence"],
        ...results.map((result) => [result.program, ...["sequences", "states", "unoptimised", "reference", "best", "worst"]
            .map((key) => number(result[key])), result.best_sequence ?? ""])]);
    const scored = results.filter((result) => result.best);
    if (!scored.length) return;
    histogram(figures, "Distribution of scores", widthOf(scored), { text: "% of sequences" }, scored.map((result) => ({
        label: result.program,
        data: bin(result, widthOf(scored),
            Object.entries(result.histogram).map(([score, count]) => [Number(score), (100 * count) / result.sequences])),
    })));
    const landscapes = scored.filter((result) => result.patience?.length);
    if (landscapes.length)
        chart(figures, "Probability of a downhill step against patience", {
            type: "scatter",
            datasets: landscapes.map(({ program, patience }) => (
                { label: program, data: patience.map((point) => ({ x: point.percent, y: point.probability })), showLine: true, pointRadius: 2 })),
            x: { text: "% of neighbours tried", min: 0, max: 100 }, y: { text: "probability", min: 0, max: 1 },
        });
}

function drawSurface(figures, { prefixes, suffixes, scores }, unit) {
    const cells = scores.flatMap((row, y) => row.map((score, x) => ({ x, y, score }))).filter((cell) => cell.score !== null);
    const lowest = cells.reduce((least, cell) => Math.min(least, cell.score), Infinity);
    const highest = cells.reduce((most, cell) => Math.max(most, cell.score), lowest);
    const shade = ({ raw }) => `hsl(210 75% ${raw ? 18 + (76 * (raw.score - lowest)) / (highest - lowest || 1) : 0}%)`;
    const axis = (text, names) => ({
        text, min: -0.5, max: names.length - 0.5, grid: { display: false },
        afterBuildTicks: (scale) => { scale.ticks = names.map((_, value) => ({ value })); },
        ticks: { callback: (value) => names[value], font: { size: 10 }, autoSkipPadding: 0 },
    });
    const side = ({ chart: { chartArea: area } }) => (
        area ? Math.min(area.width / suffixes.length, area.height / prefixes.length) : 1);
    chart(figures, `Surface: from ${number(lowest)} (dark) to ${number(highest)} ${unit} (light)`, {
        type: "scatter", height: 480,
        datasets: [{
            data: cells, pointStyle: "rect", borderWidth: 0, backgroundColor: shade,
            pointRadius: (context) => side(context) / Math.SQRT2, pointHoverRadius: side,
        }],
        x: axis("suffix", suffixes), y: axis("prefix", prefixes),
        plugins: { tooltip: { callbacks: { label: ({ raw }) => `${prefixes[raw.y]} ${suffixes[raw.x]}: ${number(raw.score)}` } } },
    });
}

function drawLandscape(result) {
    const { minima } = result;
    const figures = section(`Landscape of ${result.program} in ${result.pool}`,
        `${number(minima.strict)} strict and ${number(minima.nonstrict)} non-strict local minima.`);
    const scored = minima.by_score.filter(({ score }) => score !== null);
    const widest = widthOf([{ best: result.best, worst: scored[scored.length - 1].score }]);
    histogram(figures, "Distribution of local minima", widest, { text: "minima", type: "logarithmic", min: 0.5, ticks: { maxTicksLimit: 7 } },
        [["strict", "strict"], ["nonstrict", "non-strict"]].map(([key, label]) => (
            { label, data: bin(result, widest, scored.map((level) => [level.score, level[key]])) })));
    counts(figures, "Downhill steps to a minimum", "steps of steepest descent", "sequences", result.downhill_steps);
    drawSurface(figures, result.surface, result.unit);
    counts(figures, "Depth of local minima", "positions to change to get lower", "minima", minima.by_depth,
        (depth) => (depth ? String(depth) : "the best"));
}

function median(numbers) {
    const sorted = [...numbers].sort((a, b) => a - b);
    return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

function medianProgress({ runs, probes }, reference) {
    const points = [];
    for (let x = Math.min(10, probes); points.at(-1)?.x !== probes; x = Math.min(probes, Math.ceil(x * 1.1))) {
        const best = runs.map(({ improvements }) => improvements.filter(([probe]) => probe <= x).at(-1)[1]);
        points.push({ x, y: (100 * median(best)) / reference });
    }
    return points;
}

function drawComparison(result) {
    const { reference, searches } = result;
    const checkpoints = Object.keys(searches[0].at);
    const figures = section(`Searches on ${result.program} in ${result.pool}`,
        `Medians of ${result.seeds} seeds, as a percentage of rvzcodtvzcod's ${number(reference)} ${result.unit}.`,
        [["search", ...checkpoints.map((probes) => `${probes} probes`), "final", "probes used"],
            ...searches.map((search) => [search.name, ...checkpoints.map((probes) => percent(search.at[probes], reference)),
                percent(search.score, reference), number(search.probes)])]);
    chart(figures, "Best so far", {
        type: "scatter",
        datasets: searches.map((search) => ({ label: search.name, data: medianProgress(search, reference), showLine: true, pointRadius: 0, borderWidth: 2 })),
        x: { text: "probes", type: "logarithmic", ticks: { maxTicksLimit: 8, maxRotation: 0 } }, y: { text: "% of rvzcodtvzcod" },
    });
    return figures;
}

// One point for each run of a single program, or for each program's median.
function drawTradeOffs(figures, results) {
    const points = results.flatMap((result) => result.searches.flatMap((search) => (results.length > 1 ? [search] : search.runs)
        .map(({ probes, score }) => ({ x: probes, y: 100 * (1 - score / result.reference), search: search.name, program: result.program }))));
    chart(figures, "Cost against improvement", {
        type: "scatter",
        datasets: [...groupBy(points, (point) => point.search)].map(([label, data], index) => (
            { label, data, pointStyle: MARKS[index % MARKS.length], pointRadius: 5 })),
        x: { text: "probes", min: 0 }, y: { text: "% better than rvzcodtvzcod" },
        plugins: { tooltip: { callbacks: { label: ({ raw }) => `${raw.search} on ${raw.program}: ${raw.y.toFixed(1)}% in ${raw.x} probes` } } },
    });
}

function drawSubspace(result) {
    const figures = section(`Subspace for ${result.program}`, `${result.subspace}, from the winners of ${result.climbs} hill climbs.`);
    counts(figures, "Letters in the winners", "letter", "uses", Object.values(result.counts), (index) => Object.keys(result.counts)[index]);
}

function drawScores(result) {
    section(`Sequences on ${result.program}`, `In ${result.unit}.`, [["sequence", "score", "of rvzcodtvzcod"],
        ...result.scores.map(({ sequence, score }) => [sequence, number(score), percent(score, result.reference)])]);
}

const results = JSON.parse(document.getElementById("results").textContent);
const ofKind = (...kinds) => results.filter((result) => kinds.includes(result.kind));
ofKind("tune").forEach((result) => (result.measures ? drawProgram : drawTuning)(result));
groupBy(ofKind("enumerate", "landscape"), (result) => `${result.pool} at length ${result.length}, for ${result.objective}`)
    .forEach((group, title) => drawSpace(title, group));
ofKind("landscape").filter((result) => result.best).forEach(drawLandscape);
const comparisons = ofKind("compare").filter((result) => result.reference);
const drawn = comparisons.map(drawComparison);
if (comparisons.length)
    drawTradeOffs(drawn.length > 1 ? section("All programs", "Each point is the median of one search on one program.") : drawn[0], comparisons);
ofKind("subspace").forEach(drawSubspace);
ofKind("score").forEach(drawScores);
