// toolsearch-for-skills mod: `tss install` rewrites this file and `tss uninstall` removes it.
// A courier. It hands Claude Code's text to tss-hook and returns the answer; every rule is in
// Python (tss/hooks/mod.py). With no usable answer, Claude Code's own text goes through.

// What the settings hooks say in case no mod runs. A fitted listing already says all of it.
const NOTE = /\n?<tss-note>\n.*?<\/tss-note>/s;
const threads = new Map(); // By subagent: the note that was held back, and the listing's reply.
let skillToolEdit;

const thread = (e) => threads.get(e.agentId) ?? threads.set(e.agentId, {}).get(e.agentId);
const toolsFolder = ($) => $.plugin.root.replace(/skills[\\/][^\\/]+$/, "skill-tools");

async function hookCommand($) {
  const hook = `${toolsFolder($)}/bin/tss-hook`;
  // Through sh, since a synced folder may have lost its file modes.
  if (hook.startsWith("/") || !/[\\:]/.test(hook)) return ["/bin/sh", hook];
  // Windows runs no script. A file has a command for each Python that tss was installed with.
  for (const argv of JSON.parse(await $.fs.read(`${hook}.json`))) {
    if (await $.fs.exists(argv[0])) return [...argv, `${hook}.py`];
  }
}

async function ask($, event, timeoutMs = 4000) {
  try {
    const argv = await hookCommand($);
    const stdin = JSON.stringify({ ...event, session_id: await $.session.id() });
    const env = { CLAUDE_PROJECT_DIR: await $.session.root() };
    const reply = JSON.parse((await $.process.run(argv, { stdin, env, timeoutMs })).stdout);
    if (reply.needs_commands && !event.commands) {
      return await ask($, { ...event, commands: await $.command.list() }, timeoutMs);
    }
    return typeof reply.text === "string" && reply.text ? reply : undefined;
  } catch {
    return undefined;
  }
}

async function askForListing($, e) {
  const asked = [$.session.model(), $.session.usage(), $.session.version()];
  const [model, { context }, { version }] = await Promise.all(asked);
  const event = { text: e.text, agent_id: e.agentId, model, version, window: context.window };
  const reply = await ask($, { hook_event_name: "ModSkillListing", ...event });
  return reply?.text.split("\n")[0] === e.text.split("\n")[0] ? reply : undefined;
}

export function register(on) {
  on("session.start", async ($, e, next) => {
    await $.env.set("TSS_MOD", "1");
    return next(e);
  });

  on("prompt.attachment", { type: "skill_listing" }, async ($, e, next) => {
    const own = thread(e);
    const reply = await (own.reply = askForListing($, e).catch(() => undefined));
    const note = own.note ?? "";
    own.note = "";
    skillToolEdit ??= reply?.skill_tool_edit;
    return next({ ...e, text: reply ? reply.text : e.text + note });
  });

  on("prompt.attachment", { type: "hook_additional_context" }, async ($, e, next) => {
    const own = thread(e);
    const note = e.text.match(NOTE);
    if (!note || (own.reply && !(await own.reply))) return next(e);
    own.note = `\n\n${note[0].trim()}`;
    const text = e.text.replace(NOTE, "");
    return /^[^\n:]*:\s*$/.test(text) ? { text: null } : next({ ...e, text });
  });

  on("prompt.attachment", { type: "agent_listing_delta" }, async ($, e, next) => {
    const options = JSON.parse(await $.fs.read(`${toolsFolder($)}/preferences.json`).catch(() => 0));
    const event = { hook_event_name: "ModAgentListing", text: e.text };
    const reply = options.agent_budget && (await ask($, event));
    return next(reply ? { ...e, text: reply.text } : e);
  });

  on("tool.describe", { tool: "Skill" }, ($, e, next) =>
    next(skillToolEdit ? { ...e, description: e.description.replace(...skillToolEdit) } : e),
  );

  on("command.run", { command: "tss" }, async ($, e, next) => {
    const event = { hook_event_name: "ModCommand", text: e.args, columns: e.presentation?.columns };
    const reply = await ask($, event, 9000);
    return reply ? { text: reply.text, isTextDisplayOnly: true } : next(e);
  });
}
