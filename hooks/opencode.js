// toolsearch-for-skills plugin: `tss install --for opencode` rewrites this file, and uninstall
// removes it. A courier for OpenCode 2. It tells tss-hook what OpenCode has loaded, and hands back
// the answers; every rule is in Python. With no usable answer, OpenCode's own text goes through.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const PATIENCE_MS = 10_000; // A later answer is not waited for.
const SEARCH_PATIENCE_MS = 120_000; // The first search may have to build the index.
const LISTING = /^Skills provide specialized .*?^ {2}<\/skill>\n<\/available_skills>/ms;
const ADDITION = /^ {2}<skill>\n {4}<id>.*^ {2}<\/skill>$/ms; // Skills that came or changed later.

let lateCalls = 0; // While one is still running, tss is not asked again.

function hookCommand() {
  const { OPENCODE_CONFIG_DIR, XDG_CONFIG_HOME } = process.env;
  const config = OPENCODE_CONFIG_DIR || join(XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
  const hook = join(config, "skill-tools", "bin", "tss-hook");
  // Through sh, since a synced folder may have lost its file modes. Windows runs no script.
  if (process.platform !== "win32") return ["/bin/sh", hook];
  return [...JSON.parse(readFileSync(`${hook}.json`, "utf8"))[0], `${hook}.py`];
}

async function run(fields) {
  const [program, ...words] = [...hookCommand(), "--for", "opencode"];
  const options = { timeout: SEARCH_PATIENCE_MS, windowsHide: true };
  const output = await new Promise((resolve) => {
    const { stdin } = execFile(program, words, options, (_, stdout) => resolve(stdout));
    stdin.on("error", () => {}).end(JSON.stringify(fields));
  });
  return JSON.parse(output);
}

async function ask(session, kind, fields = {}, patienceMs = PATIENCE_MS) {
  if (lateCalls) return;
  const where = { session_id: session.id, root_id: session.rootID, cwd: session.cwd };
  const answer = run({ ...fields, ...where, hook_event_name: kind }).catch(() => undefined);
  let timer;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, patienceMs, "late")));
  const reply = await Promise.race([answer, late]);
  clearTimeout(timer);
  if (reply !== "late") return reply;
  lateCalls++;
  answer.then(() => lateCalls--);
  run({ ...where, hook_event_name: "Failed", text: `${kind} got no answer in time` }).catch(() => {});
}

const textOf = (reply) => reply?.hookSpecificOutput?.additionalContext;
// An error in a hook would stop the prompt.
const quietly = (hook) => (event) => hook(event).catch(() => {});

async function setup(ctx) {
  const sessions = new Map();
  let searchTool; // Its definition, once it has been added.

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const { parentID, location } = await ctx.session.get({ sessionID: id });
      const rootID = parentID ? (await sessionOf(parentID)).rootID : id;
      sessions.set(id, { id, rootID, cwd: location.directory, answers: new Map() });
    }
    return sessions.get(id);
  }

  // Returns whether tss works. The tool comes and goes with the skill tool, and never asks.
  async function addSearchTool(session) {
    const tool = searchTool ? undefined : (await ask(session, "Hello"))?.tool;
    if (tool && !searchTool) {
      const { name, description, inputSchema: input } = tool;
      const options = { codemode: false, permission: "skill" };
      searchTool = tool;
      await ctx.tool.transform((tools) => tools.add({ name, description, input, options, execute: search }));
    }
    return Boolean(searchTool);
  }

  async function search({ query }, { sessionID }) {
    const session = await sessionOf(sessionID);
    const reply = session.heard && (await ask(session, "Search", { text: String(query ?? "") }, SEARCH_PATIENCE_MS));
    return { content: textOf(reply) ?? "The search is not working. Go on without it." };
  }

  // Tells tss which skills there are, and the rules that they are under. Returns its answer.
  async function sayWhatIsLoaded(session, agentID) {
    if (!(await addSearchTool(session))) return;
    const { agent, permissions = [], time } = await ctx.session.get({ sessionID: session.id });
    if (!session.hasStarted) {
      const source = session.rootID !== session.id ? "fork" : time.idle ? "resume" : "startup";
      await ask(session, "SessionStart", { source });
      session.hasStarted = true;
    }
    const agents = (await ctx.agent.list()).data; // The default one is first.
    const acting = agents.find(({ id }) => id === (agentID ?? agent)) ?? agents[0];
    const skills = (await ctx.skill.list()).data.map(({ id, content, ...rest }) => ({ ...rest, name: id }));
    session.agent = acting.id;
    const reply = await ask(session, "Loaded", { skills, rules: [...acting.permissions, ...permissions] });
    return reply?.noted && reply;
  }

  async function fitted(session, part, pattern) {
    const [stock] = part.text?.match(pattern) ?? [];
    if (!stock) return part;
    const key = createHash("sha256").update(stock).digest("hex");
    const text = session.answers.get(key) ?? (session.heard ? textOf(await ask(session, "Listing", { text: stock })) : undefined);
    if (text === undefined) return part;
    session.answers.set(key, text);
    return { ...part, text: part.text.replace(stock, () => text) };
  }

  // Only the request changes. The stored conversation keeps OpenCode's listing and the user's words.
  async function rewrite(event) {
    const session = await sessionOf(event.sessionID);
    if (session.agent !== event.agent) session.heard = await sayWhatIsLoaded(session, event.agent);
    if (searchTool && session.heard?.has_skills === false) delete event.tools[searchTool.name];
    for (const [at, part] of event.system.entries()) event.system[at] = await fitted(session, part, LISTING);
    for (const [at, message] of event.messages.entries()) {
      if (message.role === "system") {
        const content = await Promise.all(message.content.map((part) => fitted(session, part, ADDITION)));
        event.messages[at] = { ...message, content };
      } else if (message.metadata?.tss && searchTool) {
        const offer = { type: "text", text: `\n\n<system-reminder>\n${message.metadata.tss}\n</system-reminder>` };
        event.messages[at] = { ...message, content: [...message.content, offer] };
      }
    }
  }

  async function prompted(event) {
    const session = await sessionOf(event.sessionID);
    const { text: prompt, skills: mentioned = [] } = event.prompt;
    if (!(session.heard = await sayWhatIsLoaded(session))) return;
    for (const { id } of mentioned) await ask(session, "Used", { skill: id });
    const offer = !mentioned.length && textOf(await ask(session, "UserPromptSubmit", { prompt, earlier: session.earlier }));
    if (offer) event.metadata = { ...event.metadata, tss: offer };
    session.earlier = prompt;
  }

  async function compacted(event) {
    await rewrite(event);
    const session = await sessionOf(event.sessionID);
    await ask(session, "SessionStart", { source: "compact" });
    session.answers.clear();
  }

  async function ranTool({ tool, status, input, sessionID }) {
    if (tool === "skill" && status === "completed") await ask(await sessionOf(sessionID), "Used", { skill: input.id });
  }

  await ctx.session.hook("prompt", quietly(prompted));
  await ctx.session.hook("context", quietly(rewrite));
  await ctx.session.hook("generate", quietly(rewrite));
  await ctx.session.hook("compaction", quietly(compacted));
  await ctx.tool.hook("execute.after", quietly(ranTool));
}

export default { id: "tss", setup };
