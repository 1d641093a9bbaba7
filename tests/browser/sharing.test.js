import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { LAPTOP, PHONE, createTournament, openSite, press, sees } from "./site.js";

async function listen(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

test("a bracket of 256 reads on a phone, and another site shows it and a live score", async (t) => {
  const site = await openSite(t);
  const headers = { authorization: `Bearer ${site.token()}` };
  const call = async (path, body) => (await fetch(`${site.loopback}/api/v1${path}`, { method: body ? "POST" : "GET", headers, body })).json();
  const cup = `/tournaments/${(await call("/tournaments", '{"name": "Big Cup", "game": "take-the-land"}')).id}`;
  await call(`${cup}/roster`, Array.from({ length: 256 }, (_, index) => `Seed ${index + 1}.`).join("\n"));
  await call(`${cup}/stages`, '{"stage": 1}');
  const page = await site.visitor(PHONE);
  await page.goto(`${cup}/bracket`);
  await page.getByLabel("Find a name's section").fill("Seed 200.");
  const section = page.locator(".part").filter({ visible: true });
  assert.equal(await section.locator(".round").first().locator(".box").count(), 8);
  assert.ok((await section.boundingBox()).height < 1.2 * PHONE.height && (await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)));

  const played = `/matches/${(await call(`${cup}/tables`)).items[0].match}`;
  const frames = (await page.locator("#embed textarea").inputValue()) + `<iframe src="${site.url}/embed${played}/overlay"></iframe>`;
  const port = await listen(t, (_, response) => response.setHeader("content-type", "text/html").end(frames));
  await page.goto(`http://blog.test:${port}/`);
  await page.frameLocator("iframe >> nth=0").getByText("Big Cup").waitFor();
  await call(`${played}/reports`, '{"wins": [2, 1]}');
  await page.frameLocator("iframe >> nth=1").getByText("Seed 1. wins 2–1").waitFor();
  assert.equal(await page.evaluate(async (url) => (await (await fetch(url)).json()).name, `${site.url}/api/v1${cup}`), "Big Cup");
});

test("a webhook that is added on its page passes the Standard Webhooks library's check", async (t) => {
  const site = await openSite(t, ["--allow-private-webhooks"]);
  const page = await site.account("olive", LAPTOP);
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  const port = await listen(t, async (request, response) => {
    arrive([await text(request), request.headers]);
    response.end();
  });
  await createTournament(page, "Cup");
  await press(page, "Settings");
  await press(page, "Webhooks");
  await page.getByLabel("Its address").fill(`http://127.0.0.1:${port}/`);
  await press(page, "Add the webhook");
  const checker = new Webhook(await page.locator("#secret").textContent());
  await press(page, "Send a test");
  const [body, headers] = await arrival;
  assert.equal(checker.verify(body, headers).type, "test");
  assert.throws(() => checker.verify(body.replace("Cup", "Mug"), headers));

  await page.goto("/series");
  await page.getByText("Start a series").click();
  await page.getByLabel("Name", { exact: true }).fill("Season");
  await page.getByLabel("Cup").check();
  await press(page, "Create the series");
  await press(page, "Cup");
  await sees(page, "Season");
});
