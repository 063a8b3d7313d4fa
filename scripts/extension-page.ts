/**
 * The extension's page for a package with no `repository`. Editors load a page's images and links only from the web,
 * so the README, which leans on both and tells how to install, gives way to the editor's manual, which stands alone.
 */
export function standalonePage(manifest: { displayName: string; description: string }, manual: string): string {
  const body = manual.replace(/^# .*\n/, "");
  return `# ${manifest.displayName}\n\n${manifest.description}\n${withoutRelativeLinks(body)}`;
}

/** Images go, and links leave their text. */
export function withoutRelativeLinks(page: string): string {
  return page.replace(/!\[[^\]]*\]\((?!https:)[^)]*\)\n{0,2}/g, "").replace(/\[([^\]]*)\]\((?!\w+:|#)[^)]*\)/g, "$1");
}
