import type { Host } from "../base/host";
import { forgetOldJobs } from "../usage/learning/schedule";
import { updateCounts } from "../usage/learning/update-counts";
import { doctorReport } from "./doctor";

export { type LearnedSkill, learnedSkills, updateCounts } from "../usage/learning/update-counts";

/**
 * This is the job that the hook starts. It updates the use counts, and the record of offers of the agents that are
 * named.
 */
export async function learn(host: Host, agents: string[] = []): Promise<void> {
  await forgetOldJobs(host);
  await updateCounts(host);
  // A report measures what parking saves in this project, and notes that in the record.
  if (agents.length > 0) await doctorReport(host, { agents });
}
