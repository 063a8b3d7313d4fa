import * as vscode from "vscode";
import { printableJson } from "../base/text";
import { NO_MATCH_BELOW } from "../library/display";
import type { Match } from "../library/routing";
import type { LibraryClient } from "./library-client";
import { log } from "./notices";
import { shortLine } from "./plain-text";

/** Lets Copilot's agent mode ask the router. Cursor may lack the API, or refuse the call. */
export function registerTool(library: LibraryClient): vscode.Disposable {
  try {
    return vscode.lm.registerTool<{ request?: unknown }>("route_skill", {
      prepareInvocation: () => ({
        invocationMessage: "Looking for a skill",
        confirmationMessages: {
          title: "Route skill",
          message: "Search your installed skills? Nothing is run or changed.",
        },
      }),
      async invoke({ input: { request } }) {
        if (typeof request !== "string") throw new Error("Give the task as a string in `request`.");
        const { matches } = await library.call("route", request, { agent: "vscode" });
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(describe(matches))]);
      },
    });
  } catch {
    log().info("This editor takes no language-model tools. Its agent can run skrt instead.");
    return vscode.Disposable.from();
  }
}

/** The result is JSON, so that a skill's text cannot pass for ours. */
function describe(matches: readonly Match[]): string {
  const skills = matches
    .filter(({ score }) => score >= NO_MATCH_BELOW)
    .map(({ skill: { name, description, path }, score }) => {
      return {
        name: shortLine(name, 100),
        confidence: Math.round(score),
        description: shortLine(description, 500),
        path,
      };
    });
  if (skills.length === 0) return "No installed skill fits this task. Go on without one.";
  return `These skills may fit, best first. To use one, read the file at its path.\n${printableJson(skills, 1)}`;
}
