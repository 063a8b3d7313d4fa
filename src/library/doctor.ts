import type { DoctorReport, Saving } from "../doctor/report";
import type { Host } from "../store/host";

/** What each agent is sent, what that costs and what is used. With no `agents`, it covers those found. */
export async function doctorReport(
  host: Host,
  _options: { agents?: string[]; model?: string } = {},
): Promise<DoctorReport> {
  return { agents: [], madeAt: host.now() };
}

/** What parking these skills, given by real path, would win in one agent. Changes nothing. */
export async function parkingSaving(_host: Host, _options: { agent: string; paths: string[] }): Promise<Saving> {
  return { tokensBefore: 0, tokensAfter: 0, descriptionsBack: 0 };
}
