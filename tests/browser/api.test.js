// The OpenAPI file and the API guide, held against a running server by tools that know nothing of Landledger.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { createClient } from "@hey-api/openapi-ts";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { openSite } from "./site.js";

const file = (path) => new URL(path, import.meta.url).pathname;
const description = JSON.parse(readFileSync(file("../../openapi/openapi.json"), "utf8"));
const operations = Object.entries(description.paths).flatMap(([route, item]) => Object.entries(item).map(([method, operation]) => ({ route, method, ...operation })));
const ajv = addFormats(new Ajv({ strict: false, logger: false })).addSchema({ components: description.components }, "api");

function assertFits(schema, value, label) {
  const fits = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')));
  assert.ok(fits(value), `${label}: ${ajv.errorsText(fits.errors)}`);
}

test("every example fits its schema", () => {
  for (const { operationId, requestBody, responses } of operations) {
    for (const { schema, example } of [requestBody, ...Object.values(responses)].flatMap((body) => Object.values(body?.content ?? {}))) {
      assertFits(schema, example, operationId);
    }
  }
});

test("a generated client runs a tournament from its creation to its champion", async (t) => {
  const [site, folder] = [await openSite(t), mkdtempSync(join(tmpdir(), "landledger-client-"))];
  t.after(() => rmSync(folder, { recursive: true }));
  await createClient({ input: file("../../openapi/openapi.json"), output: join(folder, "source"), logs: { level: "silent", file: false } });
  const flags = "--strict --skipLibCheck --target es2022 --module commonjs --lib es2023,dom,dom.iterable --outDir built source/index.ts";
  execFileSync(file("node_modules/.bin/tsc"), flags.split(" "), { cwd: folder, stdio: "inherit" });
  const load = createRequire(join(folder, "built/"));
  const [api, { client }] = [load("./index.js"), load("./client.gen.js")];
  client.setConfig({ baseUrl: site.loopback, throwOnError: true, responseStyle: "data" });
  client.setConfig({ auth: (await api.createAccount({ body: { username: "olive", password: "correct horse" } })).token });

  const settings = description.paths["/api/v1/tournaments"].post.requestBody.content["application/json"].example;
  const path = { id: (await api.createTournament({ body: settings })).id };
  await api.enterRoster({ path, body: "Ana\nBen\nChloé\nDai\nElif\nFemi" });
  for (let desk; (desk = await api.getDesk({ path })).next.step !== "nothing"; ) {
    const { step, stage, round } = desk.next;
    if (step === "begin-stage") await api.beginStage({ path, body: { stage } });
    else if (step === "draft") await api.draftRound({ path, body: { round } });
    else if (step === "publish") await api.publishRound({ path, body: { version: desk.draft.version } });
    else assert.equal(step, "results");
    for (const { match, players } of desk.tables_out) {
      await api.reportResult({ path: { id: match }, body: { wins: players[0].name < players[1].name ? [2, 0] : [1, 2] } });
    }
  }
  assert.equal((await api.getTournament({ path })).champion.name, "Ana");
});

test("every read of the demo answers as the file says", async (t) => {
  const site = await openSite(t, ["--demo"]);
  const headers = { authorization: `Bearer ${site.token()}` };
  const list = async (path) => (await (await fetch(`${site.loopback}/api/v1/${path}`)).json()).items.map(({ id }) => id);
  const players = await list("players");
  const known = { players, tournaments: await list("tournaments"), matches: await list("matches"), series: await list("series"), "card-sets": await list("card-sets") };
  const values = { n: 1, round: 1, player: players[0], opponent: players[1], name: "Gravel Pup", webhook: players[0] };
  const unanswered = [];
  for (const { route, operationId, responses } of operations.filter(({ method, responses }) => method === "get" && responses[200].content["application/json"])) {
    let answered = false;
    for (const id of route.includes("{id}") ? known[route.split("/")[3]] : [""]) {
      const response = await fetch(site.loopback + route.replace(/{(\w+)}/g, (_, name) => ({ id, ...values })[name]), { headers });
      assert.ok(responses[response.status], `${operationId} answered ${response.status}`);
      assertFits(response.ok ? responses[200].content["application/json"].schema : { $ref: "#/components/schemas/Problem" }, await response.json(), operationId);
      answered ||= response.ok;
    }
    if (!answered) unanswered.push(operationId);
  }
  // The demo has nothing for these to show to an administrator.
  assert.deepEqual(unanswered.sort(), ["get_swap", "list_deliveries"]);
});

test("the guide's examples run as they stand", async (t) => {
  const site = await openSite(t);
  const blocks = [...readFileSync(file("../../docs/api.md"), "utf8").matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
  const script = blocks.join("").replace("http://127.0.0.1:8080", site.loopback);
  const env = { PATH: dirname(site.binary) + delimiter + process.env.PATH, LANDLEDGER_DATA_DIR: site.data };
  const printed = execFileSync("bash", ["--norc", "-euo", "pipefail", "-c", script], { env, encoding: "utf8" });
  const promised = [...script.matchAll(/# prints (.*)/g)].map(([, line]) => line);
  assert.ok(promised.length > 3);
  assert.deepEqual(printed.trimEnd().split("\n"), promised);
});
