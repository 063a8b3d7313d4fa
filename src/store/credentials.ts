import { type Host, skrtPath } from "../base/host";
import { readIfPresent } from "../base/read-file";

export interface Key {
  value: string;
  origin: "env" | "file";
}

export function credentialsPath(host: Host): string {
  return skrtPath(host, "credentials");
}

/** Looks for the key in the environment, and then in the credentials file. */
export function findKey(host: Host, name: string): Key | undefined {
  const variable = Object.hasOwn(host.env, name) ? host.env[name]?.trim() : undefined;
  if (variable) return { value: variable, origin: "env" };
  const value = storedKey(host, name);
  return value ? { value, origin: "file" } : undefined;
}

export function storedKey(host: Host, name: string): string | undefined {
  const entries = linesOf(readIfPresent(credentialsPath(host))).map(entryOf);
  const value = entries.findLast((entry) => entry?.name === name)?.value;
  // People paste lines from a shell profile, and no provider's key holds a comment or quotes.
  return (
    value
      ?.split(/\s#/)[0]
      ?.trim()
      .replace(/^(["'])(.*)\1$/, "$2") || undefined
  );
}

/** Returns the file's text with one key set. Comments and the other names stay. */
export function withKey(text: string | undefined, name: string, value: string): string {
  const kept = linesOf(text).filter((line) => entryOf(line)?.name !== name);
  if (kept.at(-1) === "") kept.pop();
  return [...kept, `${name}=${value}`, ""].join(text?.includes("\r\n") ? "\r\n" : "\n");
}

function linesOf(text = ""): string[] {
  return text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
}

function entryOf(line: string): { name: string; value: string } | undefined {
  const equals = line.indexOf("=");
  const name = line.slice(0, equals).trim();
  if (equals < 0 || name.startsWith("#")) return undefined;
  return { name: name.replace(/^export\s+/, ""), value: line.slice(equals + 1).trim() };
}
