// A real server and a real Chromium. The site is reached under another name than localhost, as in a hall.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const PHONE = { width: 360, height: 740 };
export const LAPTOP = { width: 1280, height: 800 };

const onPath = (program) => process.env.PATH.split(delimiter).map((folder) => join(folder, program)).find(existsSync);

export async function openSite(test, flags = []) {
  const data = mkdtempSync("/tmp/landledger-test-");
  chmodSync(data, 0o755);
  const binary = process.env.LANDLEDGER ?? new URL("../../target/debug/landledger", import.meta.url).pathname;
  const options = { env: { ...process.env, DATABASE_URL: "" }, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(binary, ["serve", "--listen", "127.0.0.1:0", "--data-dir", data, ...flags], options);
  const [greeting] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const port = /127\.0\.0\.1:(\d+)/.exec(String(greeting))[1];
  const url = `http://hall.test:${port}`;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? onPath("chromium"),
    args: ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic"],
  });
  const faults = [];
  test.after(async () => {
    await browser.close();
    server.kill("SIGINT");
    await once(server, "exit");
    rmSync(data, { recursive: true });
    assert.deepEqual(faults, []);
  });

  async function visitor(viewport, extra = {}) {
    const page = await (await browser.newContext({ viewport, baseURL: url, ...extra })).newPage();
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("response", (response) => response.status() >= 500 && faults.push(response.url()));
    return page;
  }

  async function account(name, viewport, extra) {
    const page = await visitor(viewport, extra);
    await page.goto("/sign-up");
    await page.getByLabel("Username").fill(name);
    await page.getByLabel("Password").fill("correct horse");
    await press(page, "Create account");
    return page;
  }
  const token = () => execFileSync(binary, ["admin", "token", "--data-dir", data, ...flags.filter((flag) => flag === "--demo")], { env: options.env, encoding: "utf8" }).trim();
  return { visitor, account, token, url, loopback: `http://127.0.0.1:${port}`, binary, data };
}

/** Presses the button or link of that name, and waits for the page that it leads to. */
export async function press(page, name, within = page) {
  await within.getByRole("button", { name, exact: true }).or(within.getByRole("link", { name, exact: true })).first().click();
  await page.waitForLoadState();
}

export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** Creates a tournament from the form, lets `choose` change its settings first, and returns its address. */
export async function createTournament(page, name, { template = "knockout", choose } = {}) {
  await page.goto(`/tournaments/new?template=${template}`);
  await page.getByLabel("Name", { exact: true }).fill(name);
  await choose?.();
  await press(page, "Create the tournament");
  return page.url().replace("/desk", "");
}

export async function appointJudge(page, username) {
  await press(page, "Staff");
  await page.getByLabel("Their username").fill(username);
  await press(page, "Add");
}

export async function addPlayers(page, names) {
  await press(page, "Players", page.getByRole("main"));
  for (const name of names) {
    await page.getByLabel("Add a guest").fill(name);
    await press(page, "Add");
  }
}
