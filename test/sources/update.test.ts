import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { updateSources } from "../../src/library/sources";
import { providerServer } from "../support/provider-server";
import { scratch } from "../support/scratch";

/** A scratch home with an upstream repository of two skills, and a clone of it in `~/clone`. */
function withClone() {
  const home = scratch();
  const git = (folder: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@localhost", ...args], {
      cwd: home.path(folder),
      env: home.env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const commit = (message = "More", folder = "upstream") => {
    git(folder, "add", "-A");
    git(folder, "commit", "--allow-empty", "-m", message);
    return git(folder, "rev-parse", "HEAD");
  };
  for (const name of ["pdf", "slides"]) home.skill(name, name, { root: "upstream/skills" });
  git("upstream", "init");
  const first = commit();
  git(".", "clone", "upstream", "clone");
  const packs = { name: "packs", path: "~/clone" };
  const configure = (...sources: object[]) => home.write(".skrt/config.json", { embedder: "off", sources });
  configure(packs);
  return { ...home, git, commit, first, packs, configure, head: () => git("clone", "rev-parse", "HEAD") };
}

const nodeRunning = (script: string) => `"${process.execPath}" -e "${script}"`;

describe("source", () => {
  it("stores what the Go tool stores, with an absolute path, and never replaces a name", async () => {
    const { skrt, configure, read, path } = withClone();
    configure();
    const added = await skrt(["src", "add", "a", "../clone", "--install", "x", "--install=y z", "--reindex"]);
    expect(added).toMatchObject({ code: 0, stderr: "" });
    expect((await skrt(["source", "add", "a", "/elsewhere"])).stdout).toContain("already registered");
    expect(JSON.parse(read(".skrt/config.json")).sources).toEqual([
      { name: "a", path: path("clone"), install: ["x", "y z"], reindex: true },
    ]);
    expect((await skrt(["source", "ls"])).stdout).toMatch(/a \(enabled\).*clone.*install: y z.*reindex/s);
    expect((await skrt(["source", "rm", "a"])).stdout).toContain("Removed");
    expect(await skrt(["source", "rm", "a"])).toMatchObject({ code: 0, stdout: expect.stringContaining("not found") });
    expect(existsSync(path("clone/.git"))).toBe(true);
  });

  it("says when a checkout's skills are not searched", async () => {
    const home = scratch();
    home.skill("apples", "Prune a tree", { root: "project/skills" });
    expect((await home.skrt(["source", "add", "a", "."])).stdout).toContain("1 skill that skrt does not search");
    await home.skrt(["dir", "add", "skills"]);
    expect((await home.skrt(["source", "add", "b", "."])).stdout).toBe("Added the source b\n");
  });

  it("warns of a folder that is no checkout", async () => {
    expect((await scratch().skrt(["source", "add", "a", "~/nowhere"])).stderr).toContain("does not exist");
  });
});

describe("update", () => {
  it("pulls, and reports the skills added, changed and removed", async () => {
    const { skrt, skill, write, path, commit, first, head } = withClone();
    skill("営業 mail", "Mail", { root: "upstream/skills" });
    write("upstream/skills/pdf/scripts/merge.py", "pass");
    rmSync(path("upstream/skills/slides"), { recursive: true });
    const second = commit();
    const { code, stdout } = await skrt(["upd"]);
    expect([code, head()]).toEqual([0, second]);
    expect(stdout).toContain(`${first.slice(0, 12)} → ${second.slice(0, 12)}`);
    expect(stdout).toContain("added: 営業 mail\n  changed: pdf\n  removed: slides\n");
    expect((await skrt(["update"])).stdout).toContain("up to date");
  });

  it("runs the install commands in order, in the checkout, and only when it moved", async () => {
    const { host, configure, packs, commit, read, path } = withClone();
    configure({ ...packs, install: ["echo one>> ../log", "echo two>> ../log"] });
    await updateSources(host);
    expect(existsSync(path("log"))).toBe(false);
    commit();
    await updateSources(host);
    await updateSources(host);
    expect(read("log").split(/\s+/)).toEqual(["one", "two", ""]);
  });

  it("reports skills that an install command puts elsewhere", async () => {
    const { host, configure, packs, commit } = withClone();
    configure({ ...packs, install: [nodeRunning("fs.cpSync('skills', '../.agents/skills', {recursive: true})")] });
    commit();
    expect((await updateSources(host)).sources[0]?.skills.added).toEqual(["pdf", "slides"]);
  });

  it("shows a failed command's output, and runs it again next time", async () => {
    const { skrt, configure, packs, commit, write } = withClone();
    configure({ ...packs, install: [nodeRunning("console.log(6 * 7); fs.statSync('../ready')")] });
    commit();
    expect(await skrt(["update"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/42.*ENOENT/s) });
    expect((await skrt(["update", "--dry-run"])).stdout).toContain("did not finish last time");
    write("ready", "");
    expect(await skrt(["update"])).toMatchObject({ code: 0, stdout: expect.stringContaining("ran 1 install command") });
    expect((await skrt(["update"])).stdout).not.toContain("ran 1");
  });

  it("carries on past missing and disabled sources, and exits 1 only for a real failure", async () => {
    const { skrt, configure, packs, commit, head } = withClone();
    const disabled = { name: "resting", path: "~/nowhere", disabled: true };
    configure({ name: "gone", path: "~/nowhere" }, disabled, packs);
    const second = commit();
    const { code, stdout, stderr } = await skrt(["update"]);
    expect([code, head()]).toEqual([1, second]);
    expect(stdout).toContain("1 updated, 1 skipped, 1 failed");
    expect(stderr).toMatch(/gone: .*nowhere does not exist/);
    configure(disabled, packs);
    expect((await skrt(["update"])).code).toBe(0);
  });

  it("leaves a checkout with commits of its own as it is", async () => {
    const { host, commit, head } = withClone();
    commit("Theirs");
    const mine = commit("Mine", "clone");
    expect((await updateSources(host)).sources).toMatchObject([
      { outcome: "failed", error: expect.stringContaining("git pull") },
    ]);
    expect(head()).toBe(mine);
  });

  it("never pulls the repository above a plain folder, or the one that GIT_DIR names", async () => {
    const { host, configure, commit, git, path, head, first } = withClone();
    git(".", "clone", "upstream", "other");
    mkdirSync(path("clone/plain"));
    configure({ name: "plain", path: "~/clone/plain" }, { name: "other", path: "~/other" });
    commit();
    const { sources } = await updateSources({ ...host, env: { ...host.env, GIT_DIR: path("clone/.git") } });
    expect([head(), ...sources.map(({ outcome }) => outcome)]).toEqual([first, "failed", "updated"]);
  });

  it("takes only the source named, and refuses an unknown name", async () => {
    const { skrt, configure, packs } = withClone();
    configure({ name: "gone", path: "~/nowhere" }, packs);
    expect((await skrt(["update", "--name", "packs"])).code).toBe(0);
    expect(await skrt(["update", "--name", "x"])).toMatchObject({ code: 1, stderr: expect.stringContaining('"x"') });
  });

  it("shows in a dry run what the last fetch brought from a remote that needs the network, and says so", async () => {
    const { skrt, commit, git } = withClone();
    const server = await providerServer();
    commit("Fetched earlier");
    git("clone", "fetch");
    git("clone", "remote", "set-url", "origin", server.openai);
    expect((await skrt(["update", "--dry-run"])).stdout).toMatch(/Fetched earlier.*was not asked/s);
    expect(server.connections()).toBe(0);
  });

  it("keeps the launcher's own variable from install commands", async () => {
    const { skrt, configure, packs, commit } = withClone();
    configure({ ...packs, install: [nodeRunning("process.exit('ELECTRON_RUN_AS_NODE' in process.env ? 1 : 0)")] });
    commit();
    expect((await skrt(["update"], { env: { ELECTRON_RUN_AS_NODE: "1" } })).stdout).toContain("ran 1 install command");
  });

  it("shows pending commits and commands in a dry run, and neither fetches nor writes", async () => {
    const { skrt, configure, packs, commit, git, head, first, path } = withClone();
    configure({ ...packs, install: ["echo ran > ../log"] });
    const fetched = commit("Fetched earlier");
    git("clone", "fetch");
    commit("Not fetched");
    const { stdout } = await skrt(["update", "--dry-run", "--reindex"]);
    expect(stdout).toMatch(new RegExp(`${first.slice(0, 12)}.*Not fetched.*Fetched earlier.*echo ran`, "s"));
    expect([head(), git("clone", "rev-parse", "@{upstream}")]).toEqual([first, fetched]);
    expect(["log", ".skrt/state", ".skrt/cache"].filter((file) => existsSync(path(file)))).toEqual([]);
  });

  it("rebuilds the index when asked, even with nothing pulled, and for a source's own flag only when it moved", async () => {
    const { skrt, configure, packs, commit } = withClone();
    configure({ ...packs, reindex: true });
    expect((await skrt(["update", "--reindex"])).stdout).toContain("Indexed");
    expect((await skrt(["update"])).stdout).not.toContain("Indexed");
    commit();
    expect((await skrt(["update"])).stdout).toContain("Indexed");
  });

  it("pulls nothing for a mistyped flag, --help, a bare name or an unquoted request", async () => {
    const { skrt, commit, head, first } = withClone();
    commit();
    for (const rest of ["--dryrun", "packs", "my pricing page"]) {
      expect((await skrt(["update", ...rest.split(" ")])).code).toBe(1);
    }
    expect((await skrt(["update", "--help"])).stdout).toContain("Usage");
    expect(head()).toBe(first);
  });

  it("never overwrites state from a newer version", async () => {
    const { host, configure, packs, write, read } = withClone();
    configure({ ...packs, install: ["echo"] });
    write(".skrt/state/sources.json", '{"format": 2}');
    expect((await updateSources(host)).sources[0]?.error).toContain("newer");
    expect(read(".skrt/state/sources.json")).toBe('{"format": 2}');
  });
});
