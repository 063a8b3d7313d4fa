import { openSession } from "../../src/search/session";
import { type Scratch, scratch } from "../support/scratch";

export const SKILLS = {
  ads: "Plan and optimise paid advertising campaigns on search and social networks.",
  "ai-seo": "Get content cited by AI assistants and answer engines.",
  "audio-cleanup": "Remove background noise from audio recordings.",
  brainstorming: "Explore ideas and requirements before building anything creative.",
  "email-marketing": "Write marketing emails, newsletters and drip sequences.",
  notebooklm: "Ask questions of the documents in a Google NotebookLM notebook.",
  pdf: "Read, merge and split PDF documents, and fill in forms.",
  plan: "Write an implementation plan from a specification, with milestones and risks.",
  review: "Review a pull request for correctness, security and style.",
  "seo-audit": "Diagnose ranking problems on a website.",
  slides: "Build presentation decks with speaker notes, and export a PDF.",
  spreadsheets: "Create Excel workbooks with formulas, pivot tables and charts.",
  "systematic-debugging": "Find the root cause of a bug, crash or failing test before proposing a fix.",
  "test-driven-development": "Write the failing test first, then implement the feature.",
};

export function homeWith(skills: Record<string, string> = SKILLS, config?: object): Scratch {
  const home = scratch();
  for (const [name, description] of Object.entries(skills)) home.skill(name, description);
  if (config) home.write(".skrt/config.json", config);
  return home;
}

/** Ranks in this process, with the model or by keywords alone. */
export async function router(home: Scratch, vectors: "finish" | "off" = "finish", purpose?: "hook") {
  const session = await openSession(home.host, { vectors, purpose });
  return async (request: string, options = {}) =>
    (await session.route(request, options)).matches.map(({ skill, ...match }) => ({
      name: skill.name,
      path: skill.path,
      ...match,
    }));
}
