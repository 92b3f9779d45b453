// Drives the pages in the working folder. Usage: node pages.js CHROMIUM
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2], args: ["--disable-quic"] });

async function visit(file, act, options = {}) {
  const page = await browser.newPage(options);
  const trouble = [];
  page.on("request", (request) => /^(file|data):/.test(request.url()) || trouble.push(request.url()));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push("a dialog") && dialog.dismiss());
  const [path, hash] = file.split("#");
  await page.goto(pathToFileURL(path).href + (hash ? `#${hash}` : ""));
  await act(page);
  assert.deepEqual(trouble, [], file);
  await page.close();
}

const shownTools = (page) => page.locator(".tool:visible > summary > code").allTextContents();
const paper = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
const unfoldAll = (page) => page.evaluate(() => document.querySelectorAll("details").forEach((it) => (it.open = true)));

await visit("report.html", async (page) => {
  // From the search to a ballot, by keyboard alone.
  await page.keyboard.press("/");
  await page.keyboard.type("SET_TEMP");
  assert.deepEqual(await shownTools(page), ["set_temperature"]);
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const task = page.locator(".tool[open] .task", { hasText: "wrong arguments" }).first();
  await task.locator("summary").press("Enter");
  const ballots = await task.innerText();
  assert.match(ballots, /expects set_temperature \{"room":"office","degrees":\d+\}/);
  assert.match(ballots, /set_temperature \{"room":"bedroom"\}/);
  assert.match(ballots, /\(trimmed or absent\)/);

  // A link to a tool that the search hides shows it again.
  await page.locator(".heat a", { hasText: "pause_heating" }).click();
  assert.ok(await page.locator(".tool[open] > summary > code", { hasText: "pause_heating" }).isVisible());
  await page.getByLabel("Order").selectOption("name");
  assert.deepEqual(await shownTools(page), ["(no call)", "pause_heating", "read_temperature", "set_temperature"]);

  const light = await paper(page);
  await page.getByRole("button").click();
  assert.notEqual(await paper(page), light);
  await page.emulateMedia({ media: "print" });
  assert.equal(await paper(page), light);
});

await visit("report.html", async (page) => {
  await page.locator(".tool > summary").first().click();
  assert.ok(await page.locator(".task").first().isVisible());
}, { javaScriptEnabled: false });

for (const file of ["report.html", "hostile.html", "comparison.html", "study.html", "site/index.html"]) {
  await visit(file, async (page) => {
    await unfoldAll(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, file);
    assert.equal(await paper(page), "rgb(20, 23, 28)");
    assert.equal(await page.locator("img:not([src^='data:image/svg']), iframe, svg, a[href^=http], script").count(), 1, file);
    assert.doesNotMatch(await page.locator("body").innerText(), /[\u202e\u2066]/);
  }, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
}

await visit("hostile.html", async (page) => {
  assert.ok((await shownTools(page)).some((name) => name.includes("<img src=x onerror=alert(1)>")));
});

await visit("site/index.html", async (page) => {
  await page.locator("td a").first().click();
  await page.getByRole("heading", { name: "Judges", exact: true }).waitFor();
  await page.getByRole("link", { name: "The leaderboard" }).click();
  await page.getByRole("heading", { name: "How to read it" }).waitFor();
});

await visit("large.html", async (page) => {
  assert.equal(await page.locator(".tool").count(), 1000);
  await page.getByLabel("Search tools").fill("_shelf987");
  assert.equal((await shownTools(page)).length, 1);
  await page.locator(".tool:visible > summary").click();
  await page.locator(".task:visible > summary").first().click();
  assert.match(await page.locator(".task[open]").innerText(), /bm25/);
});

/** Reaches an element with Tab alone, and presses Enter on it. */
async function enter(page, target) {
  for (let presses = 0; !(await target.evaluate((it) => it === document.activeElement)); presses++) {
    assert.ok(presses < 200, "it cannot be reached by keyboard");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

const text = (page, selector) => page.locator(selector).first().innerText();
const addressIs = (page, hash) => page.waitForFunction((wanted) => location.hash === wanted, hash, { polling: 20 });

for (const viewport of [{ width: 1200, height: 800 }, { width: 360, height: 740 }]) {
  const open = (file, act) =>
    visit(file, async (page) => {
      await act(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width, file);
    }, { viewport });

  await open("report.html", async (page) => {
    assert.match(await text(page, "header"), /how often language models picked[^]*A from 90[^]*provisional[^]*To settle it, .*add tasks/);
    const first = page.locator("#fix-first li", { hasText: "got a wrong" }).first();
    assert.match(await first.innerText(), /got a wrong (room|degrees|days)[^]*One request that failed: “Task \d+”/);
    const request = first.locator("a[href^='#task-']");
    const address = await request.getAttribute("href");
    await enter(page, request);
    await addressIs(page, address);
    assert.match(await text(page, ".task[open]"), /of 3 kept ballots right/);
    await page.keyboard.press("Enter");
    await addressIs(page, await first.locator("a").first().getAttribute("href"));
  });

  // The same address leads to the same tool and task after a rescan that changed their order.
  for (const file of ["report.html", "worse.html"]) {
    await open(`${file}#tool-set_temperature`, async (page) => assert.equal(await text(page, ".tool[open] code"), "set_temperature"));
    await open(`${file}#task-t3`, async (page) => assert.match(await text(page, ".task[open]"), /Task 3\n[^]*No call is right, because/));
  }

  await open("report.html", async (page) => {
    const all = await shownTools(page);
    await page.keyboard.press("/");
    for (const [words, found] of [["degrees", "set_temperature"], ["task 28", "pause_heating"]]) {
      await page.keyboard.type(words);
      assert.ok((await shownTools(page)).includes(found) && (await shownTools(page)).length < all.length, words);
      await page.keyboard.press("Escape");
      assert.deepEqual(await shownTools(page), all);
    }
    await unfoldAll(page);
    assert.match(await text(page, "#tool-set_temperature"), /wrong arguments.*(room.*; .*degrees|degrees.*; .*room)/);
    assert.doesNotMatch(await text(page, "body"), /`/);
    assert.match(await text(page, "#tools"), /include the trimmed ones/);
  });

  await open("large.html", async (page) => {
    const download = page.waitForEvent("download");
    await enter(page, page.getByRole("link", { name: "Download the report" }));
    await (await download).saveAs(`empty/${(await download).suggestedFilename()}`);
  });
  await open("report.html", async (page) => writeFileSync("saved.html", await page.content()));

  await open("comparison.html", async (page) => {
    assert.match(await text(page, "main section"), /^What changed[^]*\+ description: Also pauses things\.[^]*Before: .*After: /);
    assert.deepEqual(await page.locator("#scores th").allTextContents(), ["", "Before", "After"]);
  });

  await open("study.html", async (page) => {
    assert.match(await text(page, "header"), /The choice of judge matters/);
    assert.ok(await page.locator("img").first().evaluate((it) => it.naturalWidth > 0));
    assert.match(await text(page, "main section"), /Strictness is the share/);
  });

  await open("site/index.html", async (page) => {
    assert.match(await text(page, "main"), /A rank with = is shared/);
    await enter(page, page.locator("td a").first());
    assert.match(await text(page, "#badge"), /\[!\[.*\]\(SITE\/entries\/.*\.svg\)\]/);
  });
  await open("site/index.html", async (page) => {
    await enter(page, page.locator("#not-ranked a").first());
    await page.getByText("Why it is not ranked").waitFor();
    assert.equal(await text(page, ".grade"), "–");
    assert.equal(await page.getByText(/badge/i).count(), 0);
  });

  for (const file of ["audit.html", "probe.html", "fingerprint.html"]) {
    await open(file, async (page) => {
      assert.ok((await page.locator("#terms tbody tr").count()) > 5);
      assert.doesNotMatch(await text(page, "header"), /agent-optimized/);
    });
  }
}

await browser.close();
