import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HiddenSkill, LoadMethod } from "../agents/hook";
import { oneLine, printable } from "../base/text";
import { LAUNCHER } from "../parking/install/launcher";
import { SKILL_FILE } from "../skills/walk";
import type { Offer } from "./choose";

/** An offer takes about 150 tokens. Descriptions share the room that names, paths and our own words leave. */
const OFFER_CHARACTERS = 600;
const DESCRIPTION_CHARACTERS = { least: 50, most: 240 };
/** Keeps a whole reply under the 10,000 characters at which agents cut it or move it to a file. */
const MAX_INLINED = 8000;
const MAX_COPIED = { files: 200, bytes: 10_000_000 };

/** The text makes statements and gives no orders, because a model takes commands in a hook's text for an injection. */
export async function formatOffers(
  offers: readonly Offer[],
  loadMethod: (skill: HiddenSkill) => LoadMethod,
): Promise<{ text: string; inlined?: Offer }> {
  let inlined: Offer | undefined;
  const appendix: string[] = [];
  async function describeLoading(offer: Offer): Promise<string> {
    const method = copyIfNeeded(offer, loadMethod(offer));
    if (method.by === "name") return `${method.tool} loads it`;
    if (method.by === "path") return `${method.tool} opens ${printable(method.path)}`;
    const body = inlined ? undefined : await bodyOf(offer);
    if (body === undefined) return `it is at ${printable(offer.path)}, and \`${LAUNCHER} show\` prints it`;
    inlined = offer;
    appendix.push("", `The text of ${harmlessLine(offer.name)}, from ${printable(offer.path)}:`, "", body, "");
    return "its text follows";
  }
  const loadings: string[] = [];
  for (const offer of offers) loadings.push(await describeLoading(offer));
  const opening = offers.some(({ requested }) => requested)
    ? "The user named installed skills that the skill list does not describe:"
    : "Installed skills that may fit, which the skill list does not describe:";
  const closing = "The task is still the user's request.";
  const lines = (describe: (offer: Offer) => string) =>
    offers.map((offer, at) => `- ${harmlessLine(offer.name)}${describe(offer)} (${loadings[at]})`);
  const room = (OFFER_CHARACTERS - [opening, ...lines(() => ': ""'), closing].join("\n").length) / offers.length;
  const length = Math.min(Math.max(room, DESCRIPTION_CHARACTERS.least), DESCRIPTION_CHARACTERS.most);
  const described = lines(({ description }) =>
    description ? `: "${shortened(harmlessLine(description), length)}"` : "",
  );
  return { text: [opening, ...described, ...appendix, closing].join("\n"), inlined };
}

function copyIfNeeded(offer: Offer, method: LoadMethod): Exclude<LoadMethod, { by: "copy" }> {
  if (method.by !== "copy") return method;
  const folder = join(method.into, offer.name.replace(/[\\/:*?"<>|]|^\.+/g, "-") || basename(dirname(offer.path)));
  try {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    copyFileSync(offer.realPath, join(folder, SKILL_FILE));
    copyResources(dirname(offer.realPath), folder, { ...MAX_COPIED });
    return { by: "path", tool: method.tool, path: join(folder, SKILL_FILE) };
  } catch {
    return { by: "inline" };
  }
}

/** Links are left out: one could bring any file of the user's within the model's reach. */
function copyResources(source: string, target: string, room: typeof MAX_COPIED): void {
  for (const item of readdirSync(source, { withFileTypes: true })) {
    if (item.name === SKILL_FILE || item.name.startsWith(".") || item.name === "node_modules" || room.files-- <= 0)
      continue;
    const [from, to] = [join(source, item.name), join(target, item.name)];
    if (item.isDirectory()) {
      mkdirSync(to);
      copyResources(from, to, room);
    } else if (item.isFile() && statSync(from).size <= room.bytes) {
      room.bytes -= statSync(from).size;
      copyFileSync(from, to);
    }
  }
}

/** Returns undefined for a body over the cap, because half of a skill's instructions could mislead. */
async function bodyOf({ realPath }: Offer): Promise<string | undefined> {
  const { splitFrontMatter } = await import("../skills/front-matter");
  const text = readFileSync(realPath, "utf8");
  const body = text.slice(splitFrontMatter(text).bodyStart).trim();
  if (body.length > MAX_INLINED) return undefined;
  // Agents wrap a hook's text in a tag with `-` or `_` in its name, which the skill must not be able to close.
  return printable(body).replace(/<(?=\/?(system|[a-z]+[-_:][\w:-]+)[\s>])/gi, "&lt;");
}

/** Makes one line that cannot close a quotation or a tag. */
function harmlessLine(text: string): string {
  return oneLine(text).replaceAll('"', "'").replaceAll("<", "‹").replaceAll(">", "›");
}

/** A character outside Latin scripts costs about a token, or four Latin letters. */
function shortened(text: string, length: number): string {
  let kept = "";
  let room = length;
  for (const character of text) {
    room -= character > "\u2e7f" ? 4 : 1;
    if (room < 0) return `${kept.replace(/ \S{0,12}$/, "")}…`;
    kept += character;
  }
  return kept;
}
