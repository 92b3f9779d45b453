// Drives the pages in the working folder. Usage: node pages.js CHROMIUM
import assert from "node:assert/strict";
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
  await page.goto(pathToFileURL(file).href);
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
  assert.match(ballots, /\(not kept\)/);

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
    assert.equal(await page.locator("img, iframe, svg, a[href^=http], script").count(), 1, file);
    assert.doesNotMatch(await page.locator("body").innerText(), /[\u202e\u2066]/);
  }, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
}

await visit("hostile.html", async (page) => {
  assert.ok((await shownTools(page)).some((name) => name.includes("<img src=x onerror=alert(1)>")));
});

await visit("site/index.html", async (page) => {
  await page.locator("td a").first().click();
  await page.getByRole("heading", { name: "Judges" }).waitFor();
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

await browser.close();
