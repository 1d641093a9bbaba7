import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, addPlayers, appointJudge, createTournament, openSite, press, sees } from "./site.js";

test("a call leads to a rewind, a game loss, an appeal and its overturning", async (t) => {
  const site = await openSite(t);
  const [head, judge, ana] = [await site.account("Olive", LAPTOP), await site.account("Jude", PHONE), await site.account("Ana", PHONE)];
  const choose = () => head.getByLabel("Game").first().selectOption("take-the-land");
  const front = await createTournament(head, "Cup", { choose });
  await appointJudge(head, "jude");
  await addPlayers(head, ["Ben", "@ana", "Dai"]);
  await press(head, "Desk");
  await press(head, "Start the tournament");

  await ana.goto(front);
  const ends = async () => Number(await ana.locator(".clock").getAttribute("data-ends"));
  const unextended = await ends();
  await press(ana, "Open your match");
  const match = ana.url();
  await judge.goto(`${match}/ruling`);
  await judge.getByText("Penalty, game result").click();
  await judge.getByLabel("Extra minutes").fill("5");
  await judge.getByLabel("Reason").fill("A late start.");
  await press(judge, "Preview");
  await press(judge, "Confirm the ruling");
  await ana.goto(front);
  assert.equal((await ends()) - unextended, 5 * 60_000);
  await ana.goto(match);
  await judge.goto(match);
  await press(judge, "Dai");
  await press(ana, "Record game 2");
  await press(ana, "Begin the game");
  await press(ana, "13");
  await sees(ana, "Ana plays the 13.");
  await press(ana, "Call a judge");

  await judge.goto(`${front}/desk`);
  await judge.locator("#calls a").click();
  await press(judge, "I'll take it");
  await sees(ana, "Jude is on the way");
  await sees(judge, "You have taken this call.");
  await sees(head, "Jude has it");
  await judge.getByLabel("Rewind: strike action 2").check();
  await judge.getByText("Penalty, game result").click();
  await judge.locator("[name=severity]").selectOption("game-loss");
  assert.equal(await judge.locator("[name=infraction]:invalid").count(), 1);
  await judge.locator("[name=infraction]").selectOption("play");
  await judge.getByLabel("Notes for judges alone").fill("Watch this table.");
  await judge.getByLabel("Reason").fill("Played before the Land was turned.");
  await press(judge, "Preview");
  await sees(judge, "Final, new match: Ben v Dai.");
  await sees(judge, "Its reason will read: “Played before the Land was turned.”");
  await press(judge, "Confirm the ruling");
  await sees(judge, "Ana: a game loss for an error of play");

  // The match has ended, so her recorder leaves for its page by itself.
  await ana.waitForURL(match);
  await sees(ana, "Take the proof home");
  await ana.goto(`${match}#proof`);
  await ana.getByText("Appeal to the head judge").last().click();
  await press(ana, "Appeal");
  await sees(ana, "The head judge has your appeal.");
  assert.equal(ana.url(), match);
  await judge.reload();
  assert.equal(await judge.getByRole("button", { name: "Preview overturning it" }).count(), 0);
  await head.goto(match);
  await head.getByLabel("Your reason").fill("The Lnad was face up.");
  await press(head, "Preview upholding it");
  await sees(head, "is upheld on appeal");
  assert.equal(await head.locator("#ruling").count(), 0);
  await head.getByLabel("Your reason").fill("The Land was face up.");
  await press(head, "Preview overturning it");
  await sees(head, "Final: Ben v Dai");
  for (const text of ["Ana no longer has a game loss", "It puts 1 struck action back in game 2.", "Games won: Ana 0, Dai 1."]) await sees(head, text);
  await press(head, "Confirm the ruling");

  const stranger = await site.visitor(PHONE);
  await stranger.goto(match);
  for (const text of ["Ana gets a game loss", "The Land was face up.", "is overturned on appeal", "Game 2 goes back to how it stood", "It puts 1 struck action back in game 2."]) await sees(stranger, text);
  assert.ok(!(await stranger.content()).includes("Watch this table."));
  await stranger.goto(`${match}#rulings`);
  await press(stranger, "Check it now");
  await sees(stranger, "The stored record is sound.");
  await stranger.waitForFunction(() => {
    const [said, proof] = ["#said", "#proof"].map((part) => document.querySelector(part).getBoundingClientRect());
    return proof.top >= said.bottom && proof.bottom <= innerHeight;
  });
  await stranger.goto(`${match}/games/2`);
  await sees(stranger, "This match had 3 rulings.");
  await press(ana, "Continue recording");
  await sees(ana, "Ana plays the 13.");
  await stranger.goto(front);
  await sees(stranger, "to be decided");
  await press(stranger, "Log");
  for (const text of ["Jude ruled on Ana v Dai", "Played before the Land was turned.", "was made void by a correction"]) await sees(stranger, text);
  for (const text of ["Ana appealed a ruling on Ana v Dai", "was withdrawn, which reopened the match."]) await sees(stranger, text);
  assert.equal(await stranger.getByText("no result yet").count(), 0);
  assert.ok(!(await stranger.content()).includes("Watch this table."));

  await judge.goto(match);
  await press(judge, "Dispute report");
  await sees(judge.locator("tr.own"), "Ana plays the 13.");
  await sees(judge.locator("tr.own"), "Put back on appeal");
  await sees(judge.locator("tr.own"), "entered by Ana, ");
  assert.equal(await judge.locator("tr", { hasText: "Ana plays the 13." }).count(), 1);
  assert.ok(!(await judge.content()).includes("Watch this table."));
  const sheets = (await judge.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length;
  assert.ok(sheets <= 2, `${sheets} sheets`);

  // Her phone still holds the receipt from when the match had ended.
  await ana.goto("/receipts");
  await sees(ana.locator("#kept"), "Ana v Dai (Cup, Semifinals)");
  await press(ana, "Check them all");
  await sees(ana, "✓ Agrees.");
  await sees(ana.locator(".note.good"), "Ana v Dai");
});

test("a disqualification between rounds is appealed from a phone and overturned", async (t) => {
  const site = await openSite(t);
  const [head, ana] = [await site.account("Olive", LAPTOP), await site.account("Ana", PHONE)];
  const front = await createTournament(head, "Cup");
  await addPlayers(head, ["@ana", "Ben"]);
  await press(head, "More");
  await press(head, "Open their penalties");
  await head.locator("[name=severity]").selectOption("disqualification");
  await head.getByLabel("Reason").fill("Marked cards.");
  // The browser asks for the infraction, and so does the server if the browser does not.
  assert.equal(await head.locator("[name=infraction]:invalid").count(), 1);
  await head.locator("#give").evaluate((form) => (form.noValidate = true));
  await press(head, "Preview");
  await sees(head, "Choose what the penalty is for.");
  await head.locator("[name=infraction]").selectOption("conduct");
  await press(head, "Preview");
  await sees(head, "Ana leaves the tournament.");
  await press(head, "Confirm the ruling");

  await ana.goto(front);
  await press(ana, "Your penalties");
  await ana.getByText("Appeal to the head judge").click();
  await press(ana, "Appeal");
  await head.goto(`${front}/desk`);
  await head.locator("#calls a").click();
  await head.getByLabel("Your reason").fill("They were worn, not marked.");
  await press(head, "Preview upholding it");
  await sees(head, "Ana keeps");
  await press(head, "Preview overturning it");
  await sees(head, "Ana is back in the tournament.");
  await press(head, "Confirm the ruling");
  await sees(ana, "Overturned by Olive");
});

test("a player who is disqualified from a pod is put out of its game, and their phone enters nothing", async (t) => {
  const site = await openSite(t);
  const [head, ana] = [await site.account("Olive", LAPTOP), await site.account("Ana", PHONE)];
  const front = await createTournament(head, "Club", { template: "children", choose: () => head.locator("[name=results_only]").evaluate((box) => (box.checked = false)) });
  await addPlayers(head, ["@ana", "Ben", "Cy", "Dai"]);
  await press(head, "Desk");
  await press(head, "Start the tournament");
  await press(head, "Publish round 1");
  await ana.goto(front);
  await press(ana, "Open your match");
  await head.goto(`${ana.url()}/ruling`);
  await head.getByText("Penalty, game result").click();
  assert.equal(await head.locator("[name=winners] option", { hasText: "share the win" }).count(), 10);
  await head.locator("[name=severity]").selectOption("disqualification");
  await head.locator("[name=penalized]").selectOption({ label: "Ana" });
  await head.locator("[name=infraction]").selectOption("conduct");
  await head.getByLabel("Reason").fill("Peeking.");
  await press(head, "Preview");
  await press(head, "Confirm the ruling");
  await sees(ana, "Ana is out, and the others play on.");
  await sees(ana, "You are out of this match.");
  assert.equal(await ana.locator("#report, #game-1").count(), 0);

  await press(head, "Record game 1");
  await press(head, "Begin the game");
  await sees(head, "Ana is put out of the game.");
  assert.equal(await head.getByRole("button", { name: "Undo" }).count(), 0);
});

test("a judge closes a call that needs no change in two taps", async (t) => {
  const site = await openSite(t);
  const [head, ana] = [await site.account("Olive", PHONE), await site.account("Ana", PHONE)];
  const front = await createTournament(head, "Cup");
  await addPlayers(head, ["@ana", "Ben"]);
  await press(head, "Desk");
  await press(head, "Start the tournament");
  await ana.goto(front);
  await press(ana, "Open your match");
  await ana.locator("#call summary").click();
  await press(ana, "Call a judge");
  await head.locator("#calls a").click();
  await press(head, "Close it with no change");
  await press(head, "Confirm the ruling");
  await sees(ana, "The call was reviewed.");
  assert.equal(await ana.getByText("called a judge").count(), 0);
});

test("a score stays on one line at any width, and a name beside it stays text", async (t) => {
  const site = await openSite(t);
  const olive = await site.account("Olive", LAPTOP);
  const front = await createTournament(olive, "Cup");
  await addPlayers(olive, ["<i>Ana</i>", "Ben"]);
  await press(olive, "Desk");
  await press(olive, "Start the tournament");
  await olive.locator("main a[href^='/matches/']").first().click();
  await olive.locator("#report select").selectOption("2-0");
  await press(olive, "Report");
  const match = olive.url();
  await press(olive, "Correct the result");
  await olive.getByLabel("Result of the match").selectOption("1-2");
  await olive.getByLabel("Reason").fill("Slip misread.");
  await press(olive, "Preview");
  await olive.locator("button.primary", { hasText: "Confirm" }).click();
  await sees(olive, "<i>Ana</i> wins 2–0");

  const linesOfScores = () => {
    const [texts, lines] = [document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), []];
    while (texts.nextNode()) {
      for (const { index } of texts.currentNode.data.matchAll(/\d–\d/g)) {
        const score = new Range();
        score.setStart(texts.currentNode, index);
        score.setEnd(texts.currentNode, index + 3);
        lines.push(score.getClientRects().length);
      }
    }
    return Math.max(...lines);
  };
  for (const address of [match, `${match}/dispute-report`, front, `${front}/log`]) {
    await olive.goto(address);
    for (let width = 320; width <= 480; width += 5) {
      await olive.setViewportSize({ ...PHONE, width });
      assert.equal(await olive.evaluate(linesOfScores), 1, `${address} at ${width}`);
    }
  }
});
